import { hasFewConnections, itemsPerRecord, spareRequests } from "../client/subrequests.js";
import { RedisUnavailableError } from "../core/errors.js";
import { type Call, type CallOptions, type Database, TRIES } from "../redis/database.js";
import type { Readers, Reply } from "../redis/reply.js";
import { encodeArgs, type Script, type ScriptArgs } from "../redis/script.js";
import { batch } from "../redis/scripts/batch.generated.js";
import { claim, complete } from "../redis/scripts/guards.generated.js";
import { abandon, extend, release } from "../redis/scripts/lock.generated.js";
import { noteStuck } from "../redis/scripts/survey.generated.js";
import { now, unlessAborted } from "../util/time.js";
import { Outage } from "./outage.js";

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
/** One would fail an item whose record hung in an outage that has since ended. */
const TRIES_IN_OUTAGE = 2;

const PROMPT: unknown[] = [claim, abandon, extend, noteStuck];
const ENDINGS: unknown[] = [complete, release];

/** Many times faster than `flat`. */
const joined = (lists: (readonly string[])[]): string[] => ([] as string[]).concat(...lists);

export const outOfSubrequests = (): RedisUnavailableError =>
  new RedisUnavailableError(
    "This invocation has too few subrequests left to record the work.",
    "subrequests",
  );

/** Gathers the scripts that many runs of a guard send into few requests. */
export class Batch {
  /** A database whose claims, renewals and endings go through this batch. */
  readonly database: Database;
  requests = 0;
  readonly #db: Database;
  readonly #subrequests: number;
  readonly #isLimited: boolean;
  readonly #endingsPerRequest: number;
  readonly #outage: Outage;
  /** How many endings are pending, and since when. */
  #endings = { count: 0, since: 0 };
  #pending: Pending[] = [];
  #isHurried = false;
  #dueAt = Infinity;
  #timer: ReturnType<typeof setTimeout> | undefined;

  constructor(db: Database, subrequests: number, items: number) {
    this.#subrequests = subrequests;
    this.#isLimited = hasFewConnections(subrequests);
    this.#endingsPerRequest = itemsPerRecord(subrequests, items);
    this.#outage = new Outage(db.timeoutMs);
    this.#db = db;
    this.database = db.withRun((script, call, readers) => this.#add(script, call, readers));
  }

  /** False once the requests that are left must be kept for the keys that it has claimed. */
  get canClaim(): boolean {
    return spareRequests(this.#subrequests, this.requests) > 0;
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
    let left = this.#affordable(this.#pending.splice(0));
    while (left.length > 0) {
      let characters = 0;
      const past = left.findIndex(({ fields }) => {
        for (const field of fields) characters += field.length;
        return characters > MOST_CHARACTERS;
      });
      const calls = left.splice(0, past < 0 ? left.length : Math.max(1, past));
      try {
        left.unshift(...calls.slice(await this.#outage.watch(() => this.#request(calls))));
      } catch (error) {
        for (const { fail } of calls) fail(error);
      }
      left = this.#affordable(left);
    }
  }

  /** Fails the claims among these if it can afford no more, and gives the other calls. */
  #affordable(calls: Pending[]): Pending[] {
    if (this.canClaim) return calls;
    const isClaim = ({ fields }: Pending): boolean => fields[0] === claim.sha;
    for (const { fail } of calls.filter(isClaim)) fail(outOfSubrequests());
    return calls.filter((each) => !isClaim(each));
  }

  /** Resolves to how many of the calls were run. */
  async #request(calls: Pending[]): Promise<number> {
    const options = calls.map(({ call }) => call);
    // It is tried for as long as any of its calls would be, and fails in silence only if all of them would.
    const most = (of: (call: CallOptions) => number): number => Math.max(...options.map(of));
    const { name, space, isQuiet } = options.find((call) => !call.isQuiet) ?? (options[0] as Call<unknown>);
    const mayQueue = this.#isLimited && this.requests > 0 && !this.#isHurried;
    const usualTimeoutMs = Math.max(this.#db.timeoutMs, mayQueue ? QUEUED_TIMEOUT_MS : 0);
    const mostTries = this.#isLimited && this.#outage.isOn ? TRIES_IN_OUTAGE : Infinity;
    const replies = await this.#db.run(
      batch,
      {
        name,
        space,
        isQuiet: isQuiet === true,
        keys: joined(options.map(({ keys }) => keys)),
        args: { calls: joined(calls.map(({ fields }) => fields)) },
        tries: Math.min(
          mostTries,
          most(({ tries = TRIES }) => tries),
        ),
        timeouts: most(({ timeouts = TRIES }) => timeouts),
        timeoutMs: most(({ timeoutMs = usualTimeoutMs }) => timeoutMs),
        onSend: () => {
          this.requests++;
          for (const call of options) call.onSend?.();
        },
        onFailure(error) {
          for (const call of options) call.onFailure?.(error);
        },
      },
      { replies: (reply) => reply.rest(() => reply.nested()) },
    );
    if (replies.length === 0) throw new Error("The batch ran nothing.");
    for (const [index, reply] of replies.entries()) calls[index]?.answer(reply);
    return replies.length;
  }

  #add<T, Args extends ScriptArgs>(script: Script<Args>, call: Call<Args>, readers: Readers<T>): Promise<T> {
    if (!PROMPT.includes(script) && !ENDINGS.includes(script)) return this.#db.run(script, call, readers);
    const args = encodeArgs(script, call.args);
    const fields = [script.sha, String(call.keys.length), String(args.length), ...args];
    const answered = new Promise<Reply>((answer, fail) => {
      this.#pending.push({ call, fields, answer, fail });
    });
    const delayMs = this.#isHurried ? PROMPT_MS : this.#delayMsFor(script, call);
    // A renewal cannot wait for an outage's pause, and neither can a caller whose work has all ended.
    const isUrgent = !call.isQuiet && (this.#isHurried || PROMPT.includes(script));
    this.#sendWithin(Math.max(delayMs, this.#isLimited && !isUrgent ? this.#outage.pauseMs : 0));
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
