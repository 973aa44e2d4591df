import { fork } from "node:child_process";
import { once } from "node:events";
import { Redis } from "@upstash/redis";
import { percentile, sum } from "./statistics.js";

export interface Usage {
  requests: number;
  /** As Upstash bills: each command, and each command inside a script. */
  billed: number;
  scriptCalls: number;
  scriptMs: number;
}

export interface DistantRedis {
  client(): Redis;
  /** Sets the delay so that a PING takes `ms`, as far as the machine allows. Returns the median it then measures. */
  setRoundTrip(ms: number): Promise<number>;
  /** Runs a command past the bridge, uncounted as a request. */
  command(...command: string[]): Promise<unknown>;
  measure<T>(work: () => Promise<T>): Promise<Usage & { value: T }>;
  close(): void;
}

const UNBILLED = /^(ping|info|config|script)/;

function readCommandStats(info: string): Omit<Usage, "requests"> {
  const rows = [...info.matchAll(/^cmdstat_(\S+):calls=(\d+),usec=(\d+)/gm)].map(
    ([, name = "", calls, micros]) => ({
      name,
      calls: Number(calls),
      ms: Number(micros) / 1000,
    }),
  );
  const scripts = rows.filter(({ name }) => name.startsWith("eval"));
  return {
    billed: sum(rows.filter(({ name }) => !UNBILLED.test(name)).map(({ calls }) => calls)),
    scriptCalls: sum(scripts.map(({ calls }) => calls)),
    scriptMs: sum(scripts.map(({ ms }) => ms)),
  };
}

async function medianPing(redis: Redis): Promise<number> {
  const times: number[] = [];
  while (times.length < 11) {
    const sentAt = performance.now();
    await redis.ping();
    times.push(performance.now() - sentAt);
  }
  return percentile(times, 50);
}

/** Real Redis behind the REST bridge, in a process of its own so that it does not slow the callers down. */
export async function startDistantRedis(): Promise<DistantRedis> {
  const child = fork(new URL("bridge-process.ts", import.meta.url), { execArgv: ["--import", "tsx"] });
  const exited = new AbortController();
  child.once("exit", () => exited.abort(new Error("The bridge process ended.")));
  const nextMessage = async () => (await once(child, "message", { signal: exited.signal }))[0];
  const { url, token } = await nextMessage();
  const order = (message: object): Promise<{ requests: number; result: unknown }> => {
    child.send(message);
    return nextMessage();
  };
  const client = (): Redis => new Redis({ url, token });

  return {
    client,
    async setRoundTrip(ms) {
      await order({ delayMs: ms });
      const overheadMs = (await medianPing(client())) - ms;
      await order({ delayMs: Math.max(0, Math.round(ms - overheadMs)) });
      return medianPing(client());
    },
    command: async (...command) => (await order({ command })).result,
    async measure(work) {
      const before = await order({ command: ["CONFIG", "RESETSTAT"] });
      const value = await work();
      const after = await order({ command: ["INFO", "commandstats"] });
      return { value, requests: after.requests - before.requests, ...readCommandStats(String(after.result)) };
    },
    close: () => child.disconnect(),
  };
}
