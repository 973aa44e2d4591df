import { TRUSTED_MS } from "../acquire/lines.js";
import type { Client } from "../client/client.js";
import { isTight } from "../client/subrequests.js";
import { CommitUnknownError, LeaseLostError } from "../core/errors.js";
import { currentAccount } from "../core/invocation.js";
import { joinCompany } from "../lease/company.js";
import { CoveredWork, enclosingWork } from "../lease/covered-work.js";
import type { Ending } from "../lease/ending.js";
import { HoldLog } from "../lease/hold-log.js";
import type { Completion } from "../lease/last-step.js";
import { keep } from "../lease/run.js";
import type { Grant, Reading } from "../store/hold.js";
import { merged } from "../util/merged.js";
import { deferred, ignore, now } from "../util/time.js";
import { type Change, Commits, sizeOf, type Verdict } from "./commits.js";
import { Draft } from "./draft.js";
import { type Begun, type Member, serve } from "./member.js";

/** How long finished members wait for a callback that is still running, before they are committed without it. */
const PATIENCE_MS = { usual: 5, whenTight: 1000 };
/** With the values that were read and one more member's writes, a commit stays under Upstash's 10 MB. */
const MOST_PENDING_BYTES = 512 * 1024;

/** A member's own part of the lease ends with its callback, and the group then decides about the hold. */
const MEMBERS_SHARE = { setStalled: ignore, end: async (): Promise<Ending> => ({ answer: { is: "ended" } }) };

/** The members that have ended since the last commit left. */
const newBatch = () => ({ changes: [] as Change[], bytes: 0, settled: deferred<void>() });

/** By what Redis said of the grant, which all of a group's members are given. */
const groups = new WeakMap<Reading, Group>();

/** Transactions on the same keys that share one grant. Their callbacks run in turn, and their writes land together. */
export class Group {
  readonly #whole: CoveredWork;
  readonly #commits: Commits;
  readonly #begun: Begun;
  readonly #closesAt: number;
  readonly #onceKeys = new Set<string>();
  #values: Begun["found"];
  #served = 0;
  #batch = newBatch();
  #lastCommit: Promise<void> | undefined;
  #earlyTimer: ReturnType<typeof setTimeout> | undefined;

  private constructor(whole: CoveredWork, begun: Begun, startsShort: boolean) {
    const { active } = whole;
    if (begun.followers.length > 0) groups.set(begun.reading, this);
    this.#whole = whole;
    this.#begun = begun;
    this.#values = begun.found;
    this.#closesAt = now() + Math.min(TRUSTED_MS, active.remainingMs / 10);
    const outlastsLease = (): boolean => startsShort && active.deadline.expiry === begun.reading.expiry;
    this.#commits = new Commits(active, { outlastsLease });
  }

  /** The group that has served this grant, or a new one for a member that won the grant itself. */
  static async of(client: Client, begun: Begun, { request, place }: Member): Promise<Group> {
    const { hold, reading, followers } = begun;
    const serving = groups.get(reading);
    if (serving) {
      joinCompany(serving.#whole.active, enclosingWork()[0]?.active);
      return serving;
    }
    const startsShort = reading.expiry - reading.since < hold.ttlMs;
    const grant = { ...begun, hold: { ...hold, token: hold.token + followers.length } };
    const whole = await keep(client, grant, startsShort ? merged(request, { startsShort }) : request);
    place?.hold(whole.active);
    return new Group(whole, begun, startsShort);
  }

  /** Runs one member's callback. It settles as `work` does, once all that `work` wrote or read has landed. */
  async run<T>(
    { request }: Member,
    grant: Grant,
    work: (covered: CoveredWork, draft: Draft) => Promise<Change & { value: T }>,
  ): Promise<Verdict & { value: T }> {
    const { active } = this.#whole;
    const log = active.passTo(grant);
    const [startedAt, values] = [now(), this.#values];
    const draft = new Draft(values instanceof Error ? new Map() : values);
    const covered = new CoveredWork(active, MEMBERS_SHARE, request.waitUntil);
    covered.isSealed = true;
    const working =
      values instanceof Error ? Promise.reject(values) : covered.begin(() => work(covered, draft));
    const [result] = await Promise.allSettled([working]);
    covered.leave();
    await covered.ended;

    if (result.status === "fulfilled") this.#accept(result.value);
    const { settled } = this.#batch;
    this.#serveNext();
    await settled.promise;

    const verdict = this.#commits.verdictOn(draft);
    // The lease itself reports the end of the member that had it last.
    if (active.log !== log) reportEnd(log, grant, verdict?.error, now() - startedAt);
    if (verdict?.error) throw verdict.error;
    if (result.status === "rejected") throw result.reason;
    return merged(verdict, { value: result.value.value });
  }

  get #isOpen(): boolean {
    const { isOver, peers } = this.#whole.active;
    const isFull = now() > this.#closesAt || this.#batch.bytes > MOST_PENDING_BYTES;
    // A member that has kept a further hold by `reenter` still has the lock.
    return !(isFull || isOver || this.#commits.hasFailed || peers.size > 1);
  }

  /** Gives the next follower its turn. If there is none, it commits what is pending and ends the hold. */
  #serveNext(): void {
    const { hold, reading, followers } = this.#begun;
    while (this.#isOpen && this.#served < followers.length) {
      const follower = followers[this.#served++] as Member;
      // A follower that has begun to ask Redis by itself is next, and none may pass it.
      if (follower.place?.isAhead) break;
      // A duplicate stays in the line, and is answered from the record by the next request.
      if (!follower.place?.isWaiting || this.#onceKeys.has(follower.once?.name ?? "")) continue;
      const own = { ...hold, token: hold.token + this.#served };
      follower.passOn = () => this.#serveNext();
      serve(follower, () => ({ hold: own, reading, found: this.#values, followers: [] }));
      this.#earlyTimer ??= setTimeout(() => this.#commit(false), this.#patienceMs());
      return;
    }
    this.#commit(true);
  }

  #accept(change: Change): void {
    this.#batch.changes.push(change);
    this.#batch.bytes += sizeOf(change);
    this.#values = change.draft.values();
    if (change.record) this.#onceKeys.add(change.record.name);
  }

  #patienceMs(): number {
    const { client, remainingMs } = this.#whole.active;
    const subrequests = client.subrequests();
    const spent = currentAccount(subrequests)?.invocation.spent ?? 0;
    if (!isTight(subrequests, spent, this.#begun.followers.length)) return PATIENCE_MS.usual;
    return Math.min(PATIENCE_MS.whenTight, remainingMs / 4);
  }

  /** It takes its members when the commit before it has been answered, so it has all that have ended by then. */
  #commit(isLast: boolean): void {
    clearTimeout(this.#earlyTimer);
    const send = async (): Promise<void> => {
      const { changes, settled } = this.#batch;
      [this.#batch, this.#earlyTimer] = [newBatch(), undefined];
      const commit: Completion = (step) => this.#commits.send(changes, isLast, step);
      // An early commit's failure is in its members' verdicts.
      if (!isLast) await this.#whole.active.watch(commit({ kind: "last" })).catch(ignore);
      else
        await this.#whole.leave(async () =>
          changes.length > 0 || this.#commits.hasFailed ? commit : undefined,
        );
      settled.resolve();
    };
    this.#lastCommit = this.#lastCommit?.then(send) ?? send();
  }
}

function reportEnd(log: HoldLog, { onOutcome = ignore }: Grant, error: unknown, heldMs: number): void {
  const loss = error instanceof LeaseLostError ? error.reason : undefined;
  const isUnknown = error instanceof CommitUnknownError;
  if (loss) HoldLog.lost([log], loss);
  else if (!isUnknown) log.released(heldMs);
  onOutcome(loss ?? (isUnknown ? "unreleased" : "released"));
}
