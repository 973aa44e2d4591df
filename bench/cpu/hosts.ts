/** The processes that are measured. Their figures come from `/proc`, so other programs' load counts for little. */
import { fork } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { Miniflare } from "miniflare";
import { bundleWorker } from "../../tooling/workerd.js";
import type { Order } from "./serve.js";

export type Variables = Record<string, string>;

const proc = (pid: number, file: string): string => readFileSync(`/proc/${pid}/${file}`, "utf8");

export class Host {
  constructor(
    private readonly pid: number,
    private readonly url: string,
    readonly close: () => unknown,
  ) {}

  /** The milliseconds of CPU that one request takes on the main thread, which runs the JavaScript. */
  async cpuMs(isolate: string, order: Order, body?: Blob): Promise<number> {
    const before = await this.#restingCpuMs();
    const headers = { order: JSON.stringify(order), "idempotency-key": crypto.randomUUID() };
    const response = await fetch(new URL(isolate, this.url), { method: "POST", headers, body });
    const text = await response.text();
    if (!response.ok) throw new Error(`"${order.workload}" failed: ${text}`);
    return (await this.#restingCpuMs()) - before;
  }

  /** How far the process's memory rises during `work`. */
  async peakBytes(work: () => Promise<unknown>): Promise<number> {
    const peak = (): number => 1024 * Number(/VmHWM:\s*(\d+)/.exec(proc(this.pid, "status"))?.[1]);
    writeFileSync(`/proc/${this.pid}/clear_refs`, "5");
    const before = peak();
    await work();
    return peak() - before;
  }

  /** The kernel brings the count up to date only when the thread stops running. */
  async #restingCpuMs(): Promise<number> {
    while (/\) R /.test(proc(this.pid, "stat"))) await sleep(1);
    return Number.parseInt(proc(this.pid, "schedstat"), 10) / 1e6;
  }
}

const children = (): number[] => proc(process.pid, `task/${process.pid}/children`).split(" ").map(Number);

export async function startWorkerd(bundles: Record<string, string>, variables: Variables): Promise<Host> {
  const contents = await bundleWorker(new URL("workers/loader.ts", import.meta.url));
  const earlier = children();
  const miniflare = new Miniflare({
    modules: [{ type: "ESModule", path: "loader.js", contents }],
    compatibilityDate: "2026-04-26",
    workerLoaders: { LOADER: {} },
    bindings: { BUNDLES: bundles, VARIABLES: variables },
    host: "127.0.0.1",
    cf: false,
    // Past Miniflare's own Workers, which run in the same process.
    unsafeDirectSockets: [{ host: "127.0.0.1" }],
  });
  const { href } = await miniflare.unsafeGetDirectURL();
  const pid = children().find((each) => !earlier.includes(each));
  if (!pid) throw new Error("The workerd process was not found.");
  return new Host(pid, href, () => miniflare.dispose());
}

export async function startNode(variables: Variables): Promise<Host> {
  const child = fork(new URL("workers/node.ts", import.meta.url), {
    execArgv: ["--import", "tsx"],
    env: variables,
  });
  const [port] = await once(child, "message");
  return new Host(Number(child.pid), `http://127.0.0.1:${port}`, () => child.disconnect());
}
