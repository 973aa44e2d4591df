import { hasFewConnections, itemsPerRecord } from "../client/subrequests.js";
import { type Call, type CallOptions, type Database, TRIES } from "../redis/database.js";
import type { Readers, Reply } from "../redis/reply.js";
import { encodeArgs, type Script, type ScriptArgs } from "../redis/script.js";
import { batch } from "../redis/scripts/batch.generated.js";
import { claim, complete } from "../redis/scripts/guards.generated.js";
import { abandon, extend, release } from "../redis/scripts/lock.generated.js";
import { noteStuck } from "../redis/scripts/survey.generated.js";
import { now, unlessAborted } from "../util/time.js";

interface Pending {
  call: Call<unknown>;
  /** The call as `lua/batch/batch.lua` takes it. */
  fields: string[];
  answer(reply: Reply): void;
  fail(error: unknown): void;
}

/** Long enough to gather the calls that one reply or one heartbeat sets off. */
const PROMPT_MS = 5;
const UNHURRIED_MS = 1000;
/** A character takes at most 6 bytes in a request, of which Upstash takes 10 MB. One value fits by itself. */
const MOST_CHARACTERS = 1_000_000;

/** Keys that wait for another run each poll at a random time. This is longer than their jitter. */
const FRUGAL_POLL_MS = 2500;
/** Its own items' fetches may be ahead of it in a Worker's queue. */
const QUEUED_TIMEOUT_MS = 15_000;

const PROMPT: unknown[] = [claim, abandon, extend, noteStuck];
const ENDINGS: unknown[] = [complete, release];

/** Many times faster than `flat`. */
const joined = (lists: (readonly string[])[]): string[] => ([] as string[]).concat(...lists);

/** A shared request is tried as often as its most persistent call, and fails in silence only if that one would. */
const persistenceOf = ({ tries = TRIES, isQuiet }: CallOptions): number => tries - (isQuiet ? 0.5 : 0);

/** Gathers the scripts that many runs of a guard send into few requests. */
export class Batch {
  /** A database whose claims, renewals and endings go through this batch. */
  readonly database: Database;
  requests = 0;
  readonly #db: Database;
  readonly #isLimited: boolean;
  readonly #endingsPerRequest: number;
  /** How many endings are pending, and since when. */
  #endings = { count: 0, since: 0 };
  #pending: Pending[] = [];
  #isHurried = false;
  #dueAt = Infinity;
  #timer: ReturnType<typeof setTimeout> | undefined;

  constructor(db: Database, subrequests: number, items: number) {
    this.#isLimited = hasFewConnections(subrequests);
    this.#endingsPerRequest = itemsPerRecord(subrequests, items);
    this.#db = db;
    this.database = db.withRun((script, call, readers) => this.#add(script, call, readers));
  }

  /** For work that keeps timers from firing. */
  async sendIfDue(): Promise<void> {
    if (now() >= this.#dueAt) await this.#send();
  }

  /** Once no work is left to start, no call waits for others to share its request. */
  setHurried(isHurried: boolean): void {
    this.#isHurried = isHurried;
    if (isHurried && this.#pending.length > 0) this.#sendWithin(PROMPT_MS);
  }

  /** Never rejects: each call gets its own failure. */
  async #send(): Promise<void> {
    clearTimeout(this.#timer);
    this.#dueAt = Infinity;
    this.#endings.count = 0;
    const left = this.#pending.splice(0);
    while (left.length > 0) {
      let characters = 0;
      const past = left.findIndex(({ fields }) => {
        for (const field of fields) characters += field.length;
        return characters > MOST_CHARACTERS;
      });
      const calls = left.splice(0, past < 0 ? left.length : Math.max(1, past));
      try {
        left.unshift(...calls.slice(await this.#request(calls)));
      } catch (error) {
        for (const { fail } of calls) fail(error);
      }
    }
  }

  /** Resolves to how many of the calls were run. */
  async #request(calls: Pending[]): Promise<number> {
    const { call: leader } = calls.reduce((a, b) => (persistenceOf(b.call) > persistenceOf(a.call) ? b : a));
    const mayQueue = this.#isLimited && this.requests > 0 && !this.#isHurried;
    const usualTimeoutMs = Math.max(this.#db.timeoutMs, mayQueue ? QUEUED_TIMEOUT_MS : 0);
    const replies = await this.#db.run(
      batch,
      {
        ...leader,
        signal: undefined,
        keys: joined(calls.map(({ call }) => call.keys)),
        args: { calls: joined(calls.map(({ fields }) => fields)) },
        timeoutMs: Math.max(...calls.map(({ call }) => call.timeoutMs ?? usualTimeoutMs)),
        onSend: () => {
          this.requests++;
          for (const { call } of calls) call.onSend?.();
        },
        onFailure: () => calls.map(({ call }) => call.onFailure?.()),
      },
      { replies: (reply) => reply.rest(() => reply.nested()) },
    );
    for (const [index, reply] of replies.entries()) calls[index]?.answer(reply);
    return replies.length || Promise.reject(new Error("The batch ran nothing."));
  }

  #add<T, Args extends ScriptArgs>(script: Script<Args>, call: Call<Args>, readers: Readers<T>): Promise<T> {
    if (!PROMPT.includes(script) && !ENDINGS.includes(script)) return this.#db.run(script, call, readers);
    const args = encodeArgs(script, call.args);
    const fields = [script.sha, String(call.keys.length), String(args.length), ...args];
    const answered = new Promise<Reply>((answer, fail) => {
      this.#pending.push({ call, fields, answer, fail });
    });
    this.#sendWithin(this.#isHurried ? PROMPT_MS : this.#delayMsFor(script, call));
    return unlessAborted(answered, call.signal).then((reply) => reply.readBy(readers));
  }

  #delayMsFor(script: unknown, { isPoll, neededBy = 0 }: CallOptions): number {
    if (isPoll || script === noteStuck) return this.#isLimited ? FRUGAL_POLL_MS : UNHURRIED_MS;
    if (PROMPT.includes(script)) return PROMPT_MS;
    const endings = this.#endings;
    if (endings.count++ === 0) endings.since = now();
    // Too few to be worth a request, they go with a later one, or at the latest before their claims run out.
    const dueAt = endings.count < this.#endingsPerRequest ? neededBy : 0;
    return Math.max(PROMPT_MS, Math.max(dueAt, endings.since + UNHURRIED_MS) - now());
  }

  #sendWithin(ms: number): void {
    if (now() + ms >= this.#dueAt) return;
    clearTimeout(this.#timer);
    this.#dueAt = now() + ms;
    this.#timer = setTimeout(() => this.#send(), ms);
  }
}
