/** Measures the sides of a comparison in turn, so that a change in the machine's load meets them all. */
import { percentile } from "../../tooling/statistics.js";
import type { Host } from "./hosts.js";
import type { Order } from "./serve.js";

export interface Side {
  bundle: string;
  order: Order;
  body?: Blob | undefined;
}

/** Each side's median, less that of a request that does nothing. */
async function medians(
  host: Host,
  sides: Side[],
  rounds: number,
  isolateFor: (side: Side) => Promise<string> | string,
): Promise<number[]> {
  const samples = sides.map((): number[] => []);
  const idle: number[] = [];
  for (let round = 0; round < rounds; round++) {
    for (const [index, side] of sides.entries()) {
      const isolate = await isolateFor(side);
      samples[index]?.push(await host.cpuMs(isolate, side.order, side.body));
      if (index === 0) idle.push(await host.cpuMs(isolate, {}));
    }
  }
  return samples.map((each) => percentile(each, 50) - percentile(idle, 50));
}

export const warmIsolate = ({ bundle }: Side): string => `/${bundle}/warm`;

export async function warmMs(host: Host, sides: Side[], rounds: number): Promise<number[]> {
  await medians(host, sides, rounds / 2, warmIsolate);
  return medians(host, sides, rounds, warmIsolate);
}

/** The first call in an isolate whose modules have been loaded. Cloudflare counts the loading apart. */
export const coldMs = (host: Host, sides: Side[], rounds: number): Promise<number[]> =>
  medians(host, sides, rounds, async ({ bundle }) => {
    const isolate = `/${bundle}/${crypto.randomUUID()}`;
    await host.cpuMs(isolate, {});
    return isolate;
  });
