import { Wait } from "../acquire/wait.js";
import { readWait } from "../client/settings.js";
import { InvalidArgumentError, LockBusyError } from "../core/errors.js";
import { clientOf, type Locks } from "../locks/create-locks.js";
import type { Reply } from "../redis/reply.js";
import * as scripts from "../redis/scripts/objects.generated.js";
import { describeName } from "../store/spec.js";
import {
  type Duration,
  readDuration,
  readInteger,
  readOptions,
  readPeriod,
  readSignal,
} from "../util/input.js";
import { type Pause, type Poll, pollDelayMs } from "../util/poll.js";
import { now } from "../util/time.js";
import { digestOf, type ObjectId, sharedObject } from "./shared-object.js";
import { refuseSurplus, strictCalls } from "./strict-calls.js";

export interface LatchOptions {
  /** How many different ids open the latch: 1 to a million. */
  count: number | string;
  /** How long the latch is kept after its last use, with a unit: at least `"1min"`. Default `"7d"`. */
  ttl?: string | undefined;
}

export interface CountDown {
  /** True for the one id that opened the latch, also when that id is counted again. */
  isLast: boolean;
  /** How many ids the latch still waits for. */
  remaining: number;
}

export interface Latch {
  /** Counts `id`, unless it has been counted or the latch is open. */
  countDown(id: ObjectId): Promise<CountDown>;
  /** Polls until the latch is open. Throws `LockBusyError` if `wait` ends first. */
  wait(options?: { wait?: Duration | undefined; signal?: AbortSignal | undefined }): Promise<void>;
}

function readTtl(ttl: unknown = "7d"): number {
  readPeriod("ttl", ttl);
  // A late request must still find the latch, or it would start a new one.
  return readDuration("ttl", ttl, ["1min", "366d"]);
}

/**
 * Opens when `count` different ids have been counted, and tells the last of them so.
 *
 * @example
 * const { isLast } = await latch(locks, `export:${jobId}`, { count: parts }).countDown(part);
 */
export function latch(locks: Locks, name: string, given: LatchOptions, ...surplus: []): Latch {
  refuseSurplus("latch", surplus);
  const options = readOptions(given, ["count", "ttl"]);
  const count = readInteger("count", options.count, 1, 1e6);
  const ttlMs = readTtl(options.ttl);
  // Both scripts are safe to repeat without a receipt.
  const { read: run } = sharedObject(locks, name, { kind: "latch", space: "latch" });

  function differs(reply: Reply): never {
    throw new InvalidArgumentError(
      "count",
      `is ${count}, but latch ${describeName(name)} began with ${reply.integer()}. Use a new name for each job.`,
    );
  }

  async function ask(poll: Poll): Promise<{ value: undefined } | Pause> {
    const delayMs = pollDelayMs(poll);
    const args = { count, keepMs: ttlMs + Math.ceil(Math.max(delayMs, poll.leastSleepMs)) };
    const left = await run(scripts.latchPoll, args, { left: (reply) => reply.integer(), differs }, poll);
    if (left === 0) return { value: undefined };
    if (poll.isLast) {
      const message = `Latch ${describeName(name)} still waits for ${left} of ${count}.`;
      throw new LockBusyError(message, Math.ceil(delayMs), { lock: name });
    }
    return { delayMs, from: now() };
  }

  return strictCalls<Latch>({
    countDown: async (id) =>
      run(
        scripts.latchCountDown,
        { id: await digestOf("id", id), count, keepMs: ttlMs },
        {
          last: (): CountDown => ({ isLast: true, remaining: 0 }),
          counted: (reply) => ({ isLast: false, remaining: reply.integer() }),
          differs,
        },
      ),
    async wait(waitOptions) {
      const client = clientOf(locks);
      const { wait = client.defaults.waitMs, signal } = readOptions(waitOptions, ["wait", "signal"]);
      await new Wait(client, { waitMs: readWait(wait), signal: readSignal(signal) }).throughOutages(ask);
    },
  });
}
