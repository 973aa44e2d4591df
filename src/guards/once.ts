import type { Client } from "../client.js";
import type { Work } from "../lease/types.js";
import { keepAlive } from "../platform.js";
import { readFunction, readOptions, readPeriod } from "../util/input.js";
import { decodeValue, tryEncodeValue } from "../util/values.js";
import { GUARD_OPTIONS, type GuardOptions, readClaimRequest } from "./options.js";
import { beginRun } from "./run.js";

export interface OnceOptions extends GuardOptions {
  /** How long duplicates are answered from the record, with a unit. Default `"1d"`. */
  remember?: string;
  /** Aborts the wait. */
  signal?: AbortSignal;
}

export type Remembered<T> =
  /** An earlier call ran the work, and this is its value. */
  | { status: "replayed"; value: T }
  /** An earlier call ran the work, but its value was over 1 MiB or not JSON. */
  | { status: "done" };

export type OnceResult<T> =
  | { status: "ran"; value: T }
  | Remembered<T>
  /** Another call is running the work, and may yet fail. */
  | { status: "running" };

export const readRemember = (remember: unknown = "1d"): number => readPeriod("remember", remember);

/** Work whose value cannot be stored is still recorded, with an empty payload. */
export const payloadToRemember = (value: unknown): string => tryEncodeValue(value) ?? "";

export const rememberedFrom = <T>(payload: string): Remembered<T> =>
  payload ? { status: "replayed", value: decodeValue(payload) } : { status: "done" };

export async function once<T>(
  client: Client,
  key: string,
  fn: Work<T>,
  given?: OnceOptions,
): Promise<OnceResult<T>> {
  const { remember, ...options } = readOptions(given, ["remember", "signal", ...GUARD_OPTIONS]);
  const request = readClaimRequest(client, key, options);
  const keepMs = readRemember(remember);
  readFunction("fn", fn);
  client.store.assertSingle("once");

  async function runUnlessDone(): Promise<OnceResult<T>> {
    const begun = await beginRun(client, request, keepMs);
    if (begun.status === "stored") return rememberedFrom(begun.payload);
    if (begun.status !== "claimed") return { status: "running" };
    const { value, loss } = await begun.run(fn, payloadToRemember);
    if (loss) throw loss;
    return { status: "ran", value };
  }
  return keepAlive(runUnlessDone(), request.waitUntil);
}
