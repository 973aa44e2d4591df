import { LockError } from "../core/errors.js";
import type { Emit, LockName } from "../core/events.js";
import { isControlFlow } from "../core/platform.js";
import { backoffMs } from "../util/backoff.js";
import { newId } from "../util/ids.js";
import { now, sleep, within } from "../util/time.js";
import { type RedisClient, withoutRetries } from "./connection.js";
import { isFlagRefused, isScriptMissing, toUnavailable } from "./failures.js";
import type { Keys } from "./keys.js";
import { type Readers, Reply } from "./reply.js";
import { encodeArgs, KEY_LOCKING_FLAG, type Script, type ScriptArgs } from "./script.js";

export interface CallOptions {
  signal?: AbortSignal | undefined;
  /** How many request timeouts the call may take in all. */
  timeouts?: number;
  tries?: number | undefined;
  /** Whether to send no `error` event, for a failure that has been reported before. */
  isQuiet?: boolean;
  onSend?: (() => void) | undefined;
  /** Called as each try fails. */
  onFailure?: (error?: unknown) => void;
}

export interface Call<Args> extends CallOptions {
  /** What an error event is about. */
  name: LockName;
  space: string;
  keys: string[];
  args: Args;
}

export interface DatabaseSettings {
  keys: Keys;
  timeoutMs: number;
  emit: Emit;
  /** Past this many requests, calls fail as they would on a Worker that is out of subrequests. */
  requestBudget: number;
}

interface Learnt {
  refusesFlag?: boolean;
  roundTripMs?: number;
  answeredAt?: number;
}

interface Tries {
  deadline: number;
  pauseOrGiveUp(cause: unknown): Promise<void>;
}

const TRIES = 3;
const learntByClient = new WeakMap<RedisClient, Learnt>();

/** Runs scripts on one database. Any request may run twice or late, so every script is safe to repeat. */
export class Database {
  readonly keys: Keys;
  requestsLeft: number;
  readonly #client: RedisClient;
  readonly #settings: DatabaseSettings;
  readonly #learnt: Learnt;

  constructor(client: RedisClient, settings: DatabaseSettings) {
    this.keys = settings.keys;
    this.requestsLeft = settings.requestBudget;
    this.#client = withoutRetries(client);
    this.#settings = settings;
    this.#learnt = learntByClient.get(client) ?? {};
    learntByClient.set(client, this.#learnt);
  }

  /** How long the last answered request took, or 0 before there is one. */
  get roundTripMs(): number {
    return this.#learnt.roundTripMs ?? 0;
  }

  /** How long ago a request was last answered. */
  get silentMs(): number {
    return now() - (this.#learnt.answeredAt ?? -Infinity);
  }

  /** The same database, for a caller that sends the scripts in its own way. */
  withRun(run: Database["run"]): Database {
    return Object.assign(new Database(this.#client, this.#settings), { run });
  }

  async run<T, Args extends ScriptArgs>(
    script: Script<Args>,
    call: Call<NoInfer<Args>>,
    readers: Readers<T>,
  ): Promise<T> {
    const tries = this.#triesFor(call);
    let withSource = false;
    for (;;) {
      call.signal?.throwIfAborted();
      const flaggedSha = this.#learnt.refusesFlag ? undefined : script.keyLockingSha;
      const head: [string, string] = withSource
        ? ["EVAL", (flaggedSha ? KEY_LOCKING_FLAG : "") + script.parts.join("")]
        : ["EVALSHA", flaggedSha ?? script.sha];
      // The nonce at the end keeps frameworks that cache `fetch` from answering in Redis's place.
      const tail = [call.keys.length, ...call.keys, ...encodeArgs(script, call.args), newId()].map(String);
      const sentAt = now();
      call.onSend?.();
      try {
        return Reply.read(await this.send([...head, ...tail], tries.deadline, call.signal), sentAt, readers);
      } catch (error) {
        call.signal?.throwIfAborted();
        if (error instanceof LockError || isControlFlow(error)) throw error;
        if (!withSource && isScriptMissing(error)) withSource = true;
        else if (flaggedSha && isFlagRefused(error)) this.#learnt.refusesFlag = true;
        else await tries.pauseOrGiveUp(error);
      }
    }
  }

  /** Runs a plain command that changes nothing, with a script's retries. `read` throws on a wrong reply. */
  async query<T>(
    command: () => [string, ...string[]],
    space: string,
    read: (reply: unknown) => T,
  ): Promise<T> {
    const tries = this.#triesFor({ name: [], space });
    for (;;) {
      try {
        return read(await this.send(command(), tries.deadline));
      } catch (error) {
        if (isControlFlow(error)) throw error;
        await tries.pauseOrGiveUp(error);
      }
    }
  }

  /** Sends one command once. Its errors are the client's own, and not fit to show. */
  async send(command: [string, ...string[]], deadline = Infinity, signal?: AbortSignal): Promise<unknown> {
    if (this.requestsLeft-- <= 0) throw new Error("Too many subrequests");
    const sentAt = now();
    const timeoutMs = Math.min(this.#settings.timeoutMs, deadline - sentAt);
    const timedOut = (): never => {
      throw new Error(`No reply within ${Math.round(timeoutMs)} ms`);
    };
    const answer = await within(this.#client.exec(command), timeoutMs, timedOut, signal);
    this.#learnt.roundTripMs = Math.max(1, Math.round(now() - sentAt));
    this.#learnt.answeredAt = now();
    return answer;
  }

  #triesFor(call: Omit<Call<unknown>, "keys" | "args">): Tries {
    const deadline = now() + (call.timeouts ?? TRIES) * this.#settings.timeoutMs;
    let [failures, pausedMs] = [0, 0];
    const pauseOrGiveUp = async (cause: unknown): Promise<void> => {
      const error = toUnavailable(cause);
      call.onFailure?.(error);
      const pauseMs = backoffMs(pausedMs);
      pausedMs += pauseMs;
      if (
        error.reason === "unreachable" &&
        ++failures < (call.tries ?? TRIES) &&
        now() + pauseMs < deadline
      ) {
        return sleep(pauseMs, call.signal);
      }
      if (!call.isQuiet) this.#settings.emit({ type: "error", name: call.name, error }, call.space);
      throw error;
    };
    return { deadline, pauseOrGiveUp };
  }
}
