import { InvalidArgumentError } from "../core/errors.js";
import type { Locks } from "../locks/create-locks.js";
import type { Reply } from "../redis/reply.js";
import * as scripts from "../redis/scripts/objects.generated.js";
import { readInteger } from "../util/input.js";
import { sharedObject } from "./shared-object.js";
import { refuseSurplus, strictCalls } from "./strict-calls.js";

export interface Counter {
  /** 0 until it is first changed. */
  get(): Promise<number>;
  set(value: number | string): Promise<void>;
  /** Adds `delta` (1), and returns the new value. With positive deltas, no two callers get the same value. */
  add(delta?: number | string): Promise<number>;
  /** Sets `value` only if the counter is at `expected`. `true` if it did. */
  compareAndSet(expected: number | string, value: number | string): Promise<boolean>;
}

const readSafe = (argument: string, value: unknown): number =>
  readInteger(argument, value, Number.MIN_SAFE_INTEGER);

const value = (reply: Reply): number => reply.integer();

function overflow(): never {
  throw new InvalidArgumentError(
    "delta",
    "would take the counter past the safe integers, so it was not added.",
  );
}

/**
 * A whole number that is exact over all safe integers.
 *
 * @example
 * const orderNumber = await counter(locks, "orders").add();
 */
export function counter(locks: Locks, name: string, ...surplus: []): Counter {
  refuseSurplus("counter", surplus);
  const { read, change } = sharedObject(locks, name, { kind: "counter", space: "counter" });
  const setIf = (expected: number | "any", next: unknown): Promise<boolean> =>
    change(
      scripts.counterSet,
      { value: String(readSafe("value", next)), expected: String(expected) },
      {
        set: () => true,
        differs: () => false,
      },
    );
  return strictCalls<Counter>({
    get: async () => read(scripts.counterGet, {}, { value }),
    set: async (next) => void (await setIf("any", next)),
    add: async (delta) =>
      change(
        scripts.counterAdd,
        { delta: delta === undefined ? 1 : readSafe("delta", delta) },
        { value, overflow },
      ),
    compareAndSet: async (expected, next) => setIf(readSafe("expected", expected), next),
  });
}
