import { CommitUnknownError, ConflictError, InvalidArgumentError, LeaseLostError } from "../core/errors.js";
import type { ActiveLease } from "../lease/active-lease.js";
import { isTooLarge } from "../redis/failures.js";
import type { Step } from "../redis/step.js";
import { namesOf } from "../store/spec.js";
import { type CommitAnswer, sendCommit } from "./commit-request.js";
import { Draft } from "./draft.js";
import type { Done, Once } from "./once.js";

/** What one callback wants stored. */
export interface Change {
  draft: Draft;
  record?: (Once & Done) | undefined;
}

/** `done` is the record of a duplicate that got there first. With it or an `error`, nothing of the change was stored. */
export type Verdict = { done?: Done; error?: unknown };

export const sizeOf = ({ draft, record }: Change): number =>
  draft.writtenBytes + (record ? record.payload.length + record.extra.length : 0);

interface Holding {
  /** For a hold that is carried: Redis's time at its grant, and a digest of the writes that this commit brings. */
  carried?: { grantedAt: number; digest: string };
  /** Whether the writes may land although the lease has run out, if nobody has been granted the keys since. */
  outlastsLease?(): boolean;
}

/** The commits of one hold, which must be made one after another. It gives each change a verdict of its own. */
export class Commits {
  hasFailed = false;
  readonly #active: ActiveLease;
  readonly #holding: Holding;
  readonly #verdicts = new Map<Draft, Verdict>();
  #count = 0;

  constructor(active: ActiveLease, holding: Holding) {
    this.#active = active;
    this.#holding = holding;
  }

  /** For a draft that was never sent, as when its callback threw, it says only whether what it read has landed. */
  verdictOn(draft: Draft): Verdict | undefined {
    const own = this.#verdicts.get(draft);
    if (own) return own;
    const failures = draft.sources().flatMap((source) => {
      const verdict = this.#verdicts.get(source);
      return verdict?.done || verdict?.error ? [verdict.error] : [];
    });
    if (failures.length === 0) return undefined;
    return {
      error: failures.find((error) => error instanceof CommitUnknownError) ?? ConflictError.inGroup(),
    };
  }

  /** Ends the hold too if `isLast`, and is then a `Completion`. Called again with the same changes, it only releases. */
  async send(changes: Change[], isLast: boolean, step: Step): Promise<number | undefined> {
    const { client, hold, loss, advice } = this.#active;
    const outlastsLease = this.#holding.outlastsLease?.() === true;
    if (loss && !(loss === "lapsed" && outlastsLease))
      this.#fail(changes, new LeaseLostError(loss, undefined, advice));

    for (let open = this.#undecided(changes); open.length > 0; open = this.#undecided(open)) {
      const { grantedAt, digest = "" } = this.#holding.carried ?? {};
      const drafts = open.map(({ draft }) => draft);
      const records = open.flatMap(({ record }) => record ?? []);
      const contents = { changes: Draft.changesOf(namesOf(hold.name), drafts), records, grantedAt };
      const terms = { number: ++this.#count, digest, isLast, isSole: open.length === 1, outlastsLease };
      try {
        const answer = await sendCommit(this.#active, contents, terms, step);
        this.#judge(open, answer);
        if (answer.is === "landed") return answer.heldMs;
        if (terms.isSole && isLast) return undefined;
      } catch (error) {
        const largest = open.reduce((a, b) => (sizeOf(b) > sizeOf(a) ? b : a));
        this.#fail(isTooLarge(error) ? [largest] : open, error);
        if (error instanceof LeaseLostError) throw error;
        if (error instanceof CommitUnknownError) throw error.cause ?? new LeaseLostError("lapsed");
      }
    }
    // A late copy of a commit must not land after this, even if it may outlast its lease.
    return isLast ? client.store.release(hold, step, true) : undefined;
  }

  /** Fails the changes that have read what a failed one wrote, and gives those that are left. */
  #undecided(changes: Change[]): Change[] {
    return changes.filter(({ draft }) => {
      const verdict = this.verdictOn(draft);
      if (verdict) this.#verdicts.set(draft, verdict);
      return !verdict;
    });
  }

  /** Only the changes that are at fault get a verdict from a refusal, so that the others can be sent again. */
  #judge(changes: Change[], answer: CommitAnswer): void {
    if (answer.is === "landed") {
      for (const { draft } of changes) this.#verdicts.set(draft, {});
    } else if (answer.is === "other-writes") {
      this.#fail(
        changes,
        new InvalidArgumentError("writes", "differ from those that this transaction has committed."),
      );
    } else if (answer.is === "conflict") {
      const { key } = answer;
      const atFault = changes.filter(({ draft }) => key !== undefined && draft.reliesOn(key));
      this.#fail(atFault.length > 0 ? atFault : changes, new ConflictError(key));
    } else {
      this.hasFailed = true;
      for (const { draft, record } of changes) {
        const objection = answer.objections.get(record);
        if (objection)
          this.#verdicts.set(draft, "isUnread" in objection ? { error: new ConflictError() } : objection);
      }
    }
  }

  #fail(changes: Change[], error: unknown): void {
    this.hasFailed = true;
    for (const { draft } of changes) {
      const verdict = this.verdictOn(draft);
      const keepsVerdict = this.#verdicts.has(draft) || !(error instanceof ConflictError);
      this.#verdicts.set(draft, (keepsVerdict && verdict) || { error });
    }
  }
}
