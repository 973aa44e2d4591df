import { LockError, RedisUnavailableError } from "../core/errors.js";
import type { Emit, LockName } from "../core/events.js";
import { isControlFlow } from "../core/platform.js";
import { backoffMs } from "../util/backoff.js";
import { newId } from "../util/ids.js";
import { now, sleep, within } from "../util/time.js";
import type { Command, RedisClient } from "./connection.js";
import { type Exec, execOf } from "./exec.js";
import { isFlagRefused, isScriptMissing, toUnavailable } from "./failures.js";
import { type Health, healthOf } from "./health.js";
import type { Keys } from "./keys.js";
import { type Readers, Reply } from "./reply.js";
import { encodeArgs, KEY_LOCKING_FLAG, type Script, type ScriptArgs } from "./script.js";

export interface CallOptions {
  signal?: AbortSignal | undefined;
  /** How many request timeouts the call may take in all. */
  timeouts?: number;
  /** In place of the client's timeout, for a request that is to keep its place behind a Worker's other fetches. */
  timeoutMs?: number | undefined;
  tries?: number | undefined;
  /** Whether it is not worth sending to a quorum's database that is down. */
  isOptional?: boolean;
  /** In an outage, a retry fails unsent if another call has tried so recently. So calls share their retries. */
  sharedForMs?: number;
  /** It has retries in the background, so it stops at one try if another call's request has just failed too. */
  isRetriedLater?: boolean;
  /** For a batch: whether it is a waiter's poll, and the local time until which it may wait to share a request. */
  isPoll?: boolean;
  neededBy?: number;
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
}

interface Tries {
  /** Of the next one. */
  timeoutMs(): number;
  pauseOrGiveUp(cause: unknown, sentAt: number): Promise<void>;
}

export const TRIES = 3;

/** Runs scripts on one database. Any request may run twice or late, so every script is safe to repeat. */
export class Database {
  readonly keys: Keys;
  readonly timeoutMs: number;
  readonly health: Health;
  readonly #client: RedisClient;
  readonly #exec: Exec;
  readonly #settings: DatabaseSettings;

  constructor(client: RedisClient, settings: DatabaseSettings) {
    this.keys = settings.keys;
    this.timeoutMs = settings.timeoutMs;
    this.health = healthOf(client);
    this.#client = client;
    this.#exec = execOf(client);
    this.#settings = settings;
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
    if (call.sharedForMs && !this.health.takeRetry(call.sharedForMs))
      throw new RedisUnavailableError("Redis has just failed another request.");
    const tries = this.#triesFor(call);
    let withSource = false;
    for (;;) {
      call.signal?.throwIfAborted();
      const flaggedSha = this.health.refusesFlag ? undefined : script.keyLockingSha;
      const head: [string, string] = withSource
        ? ["EVAL", (flaggedSha ? KEY_LOCKING_FLAG : "") + script.parts.join("")]
        : ["EVALSHA", flaggedSha ?? script.sha];
      // The nonce at the end keeps frameworks that cache `fetch` from answering in Redis's place.
      const tail = [String(call.keys.length), ...call.keys, ...encodeArgs(script, call.args), newId()];
      const sentAt = now();
      call.onSend?.();
      try {
        return Reply.read(
          await this.send([...head, ...tail], tries.timeoutMs(), call.signal),
          sentAt,
          readers,
        );
      } catch (error) {
        call.signal?.throwIfAborted();
        if (error instanceof LockError || isControlFlow(error)) throw error;
        if (!withSource && isScriptMissing(error)) withSource = true;
        else if (flaggedSha && isFlagRefused(error)) this.health.refusesFlag = true;
        else await tries.pauseOrGiveUp(error, sentAt);
      }
    }
  }

  /** Runs a plain command that changes nothing, with a script's retries. `read` throws on a wrong reply. */
  async query<T>(command: () => Command, space: string, read: (reply: unknown) => T): Promise<T> {
    const tries = this.#triesFor({ name: [], space });
    for (;;) {
      const sentAt = now();
      try {
        return read(await this.send(command(), tries.timeoutMs()));
      } catch (error) {
        if (isControlFlow(error)) throw error;
        await tries.pauseOrGiveUp(error, sentAt);
      }
    }
  }

  /** Sends one command once, and aborts it on giving up. Its errors are the client's own, and not fit to show. */
  async send(command: Command, timeoutMs = this.timeoutMs, signal?: AbortSignal): Promise<unknown> {
    const sentAt = now();
    const request = new AbortController();
    const timedOut = (): never => {
      throw new Error(`No reply within ${Math.round(timeoutMs)} ms`);
    };
    try {
      const answer = await within(this.#exec(command, request), timeoutMs, timedOut, signal);
      this.health.answered(sentAt);
      return answer;
    } catch (error) {
      request.abort();
      throw error;
    }
  }

  report({ name, space }: Pick<Call<unknown>, "name" | "space">, error: RedisUnavailableError): void {
    this.#settings.emit({ type: "error", name, error }, space);
  }

  #triesFor(call: Omit<Call<unknown>, "keys" | "args">): Tries {
    const { timeoutMs = this.timeoutMs } = call;
    const deadline = now() + (call.timeouts ?? TRIES) * timeoutMs;
    let [failures, pausedMs] = [0, 0];
    const pauseOrGiveUp = async (cause: unknown, sentAt: number): Promise<void> => {
      const error = toUnavailable(cause);
      // Asked before this failure is noted, so that only another call's counts.
      const leavesItForLater = failures === 0 && call.isRetriedLater && this.health.missedWithin(timeoutMs);
      const mostTries = leavesItForLater ? 1 : (call.tries ?? TRIES);
      if (error.reason === "unreachable") this.health.missed(sentAt);
      call.onFailure?.(error);
      const pauseMs = backoffMs(pausedMs);
      pausedMs += pauseMs;
      if (error.reason === "unreachable" && ++failures < mostTries && now() + pauseMs < deadline) {
        return sleep(pauseMs, call.signal);
      }
      if (!call.isQuiet) this.report(call, error);
      throw error;
    };
    return { timeoutMs: () => Math.min(timeoutMs, deadline - now()), pauseOrGiveUp };
  }
}
