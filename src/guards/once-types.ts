import type { Codec } from "../client/codec.js";
import type { Duration } from "../util/input.js";
import type { GuardKey } from "./keys.js";
import type { GuardOptions } from "./options.js";

export interface OnceOptions<T = unknown> extends GuardOptions {
  /** How long duplicates are answered from the record, with a unit. Default `"1d"`, or for a step longer than its guard. */
  remember?: string | undefined;
  /** How long a duplicate waits for the run that is under way. Default 0, or for a step the client's `wait`. */
  wait?: Duration | undefined;
  /** Stores the value, such as `superjson`. Default: the client's. */
  codec?: Codec | undefined;
  /** Whether a throw means that the work was done. Default: it does if it is a framework's redirect. */
  isDone?: ((error: unknown) => boolean | PromiseLike<boolean>) | undefined;
  /**
   * Whether a returned value means that the work failed, which frees the key. Default: it does if it is like
   * `{ data: null, error }`, or is a `Response` with 408, 429 or a 5xx.
   */
  isFailure?: ((value: T) => unknown) | undefined;
  /** Any JSON that says what the work is to do. A used key that comes with another `input` is refused. */
  input?: unknown;
  /** Aborts the wait. */
  signal?: AbortSignal | undefined;
}

export type Remembered<T> =
  /** An earlier call ran the work, and this is its value. */
  | { status: "replayed"; value: T }
  /** An earlier call ran the work, but left nothing that could be stored. */
  | { status: "done"; value?: undefined };

export type OnceResult<T> =
  | { status: "ran"; value: T }
  | Remembered<T>
  /** Another call is running the work, and may yet fail. A step gets this only if it chose a `wait`. */
  | {
      status: "running";
      value?: undefined;
      /** The time left of the other call's claim. */
      retryAfterMs: number;
    };

export interface OnceEachOptions<T = unknown, K = GuardKey>
  extends Omit<OnceOptions<T>, "heartbeat" | "input"> {
  /** Gives an item's `input`, as JSON. An item whose key was used with another `input` fails. */
  input?: ((key: K, index: number) => unknown) | undefined;
  /** How many keys may run at a time. Default 1. No more than 100 ever do. */
  concurrency?: number | string | undefined;
  /** Claims are renewed by a timer, all in one request. `false` turns that off. */
  heartbeat?: false | undefined;
}

export type OnceEachResult<T> =
  | OnceResult<T>
  /** The work failed or could not be started, or the key is not valid. `error` is what was thrown or returned. */
  | { status: "failed"; error: unknown; value?: undefined };
