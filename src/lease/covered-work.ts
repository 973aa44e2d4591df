import { AsyncLocalStorage } from "node:async_hooks";
import { BackgroundWorkError, LeaseLostError } from "../core/errors.js";
import { reportUncaught } from "../core/events.js";
import { withOwnAccount } from "../core/invocation.js";
import { keepAlive, type WaitUntilFunction } from "../core/platform.js";
import { sharedByCopies } from "../util/copies.js";
import { refuse } from "../util/input.js";
import { Stop } from "../util/stop.js";
import { deferred, ignore } from "../util/time.js";
import type { ActiveLease } from "./active-lease.js";
import type { Ending } from "./ending.js";
import type { Completion } from "./last-step.js";

/** Wrapped, since anything can be thrown. */
export interface Failure {
  error: unknown;
}

/** Gives the step that ends the hold, or nothing for a plain release. */
export type Finish = (firstFailure: Failure | undefined) => Promise<Completion | undefined>;

/** A call's share of a lease. The call's `CoveredWork` reports to it, and ends it after the last part. */
export interface Share {
  /** The lease is not renewed while all of its work is waiting for a reader that may have gone. */
  setStalled(isStalled: boolean): void;
  end(completion?: Completion): Promise<Ending>;
}

/** One piece of work that relies on a lease. */
export interface Part {
  setStalled(isStalled: boolean): void;
  /** Says how the lease ended if this was the last part, and otherwise how it stands. It never rejects. */
  close(failure?: Failure): Promise<Ending>;
}

/** `caller` is a callback, or whoever was handed the lease. `output` is a stream or generator that it returned. */
type PartKind = "caller" | "output" | "background" | "nested";

/** Every promise keeps the context that it was made in, so work that has ended is unlinked. */
interface Link {
  work?: CoveredWork | undefined;
}

const enclosing = sharedByCopies("enclosing", new AsyncLocalStorage<Link[]>());

const openIn = (links: Link[] = []): CoveredWork[] =>
  links.map(({ work }) => work).filter((work): work is CoveredWork => work?.isOpen === true);

/** The work that the running code was started inside of, innermost first. */
export const enclosingWork = (): CoveredWork[] => openIn(enclosing.getStore());

/** All the parts of one call's work. The call's share of the lease ends with the last of them. */
export class CoveredWork {
  readonly active: ActiveLease;
  readonly waitUntil: WaitUntilFunction | undefined;
  /** Aborts when this work should stop: the lease is over, or its output is no longer wanted. */
  readonly stop: Stop<LeaseLostError>;
  readonly link: Link = { work: this };
  /** The calls that re-enter this one and are still running, and a promise that the next such call waits for. */
  readonly nested = { calls: new Set<Promise<unknown>>(), lastTurn: Promise.resolve() };
  /** If true, this work does not wait for the background work of the calls inside it. */
  isSealed = false;
  readonly #share: Share;
  readonly #parts = new Set<{ kind: PartKind; isStalled: boolean }>();
  readonly #caller = this.#add("caller");
  readonly #ended = deferred<Ending>();
  readonly #outerLinks = enclosingWork().map(({ link }) => link);
  #hasCallback = false;
  #failure: Failure | undefined;
  #finish: Finish | undefined;
  #deferredRelease: (() => Promise<void>) | undefined;

  constructor(active: ActiveLease, share: Share, waitUntil = active.waitUntil, outerStop = active.over) {
    this.active = active;
    this.waitUntil = waitUntil;
    this.#share = share;
    this.stop = new Stop(outerStop);
  }

  /** Whether more work may join it. */
  get isOpen(): boolean {
    return this.#parts.size > 0 && !this.active.isEndedByHolder;
  }

  /** Resolves once the last part has ended, and the hold with it. */
  get ended(): Promise<Ending> {
    return this.#ended.promise;
  }

  /** What is known of the lease before it has ended. */
  get standing(): Ending {
    return { lostBefore: this.active.loss, advice: this.active.advice, answer: { is: "ended" } };
  }

  has(...kinds: PartKind[]): boolean {
    for (const { kind } of this.#parts) if (kinds.includes(kind)) return true;
    return false;
  }

  assertHeld(): void {
    this.active.over.throwIfAborted();
    if (this.#parts.size === 0) throw new LeaseLostError("released");
  }

  cancel(): void {
    this.stop.abort(() => new LeaseLostError("released"));
  }

  /** Runs the callback, inside the calls that enclose the running code. */
  begin<T>(callback: () => T): T {
    this.#hasCallback = true;
    return this.enter(callback);
  }

  /** Runs a step of this work, such as its stream's next read, in the context of its callback. */
  enter<T>(step: () => T): T {
    const links = [this.link, ...this.#outerLinks];
    return withOwnAccount(this.active.client.subrequests(), () => enclosing.run(links, step));
  }

  open(kind: Exclude<PartKind, "caller">): Part {
    const part = this.#add(kind);
    this.#passOnStall();
    return part;
  }

  /** Ends the caller's own part. `finish` is asked when the others have ended too. */
  leave(finish?: Finish): Promise<Ending> {
    this.#finish = finish;
    return this.#caller.close();
  }

  holdUntil(work: PromiseLike<unknown>): void {
    if (typeof work?.then !== "function") refuse("holdUntil", "given a promise", work);
    if (!this.isOpen) this.assertHeld();
    const settling = Promise.resolve(work);
    const { client, hold } = this.active;
    settling.catch((cause) => reportUncaught(client, hold.name, new BackgroundWorkError(cause)));
    this.continueWith(settling);
  }

  /** Adds work that no caller awaits. No answer shows that work to the enclosing calls, so it is added to them too. */
  continueWith(work: Promise<unknown>): void {
    const settled = work.then(ignore, (error): Failure => ({ error }));
    const part = this.open("background");
    const closed = keepAlive(settled.then(part.close), this.waitUntil);
    // The enclosing calls also wait for this call's release or record, except after `acquire`, whose lease may be kept.
    const ended = closed.then(() => (this.#hasCallback ? this.ended : undefined)).then(() => settled);
    for (const outer of openIn(this.#outerLinks).filter(({ isSealed }) => !isSealed)) {
      const inOuter = outer.open("background");
      ended.then((failure) => keepAlive(inOuter.close(failure), outer.waitUntil));
    }
  }

  fail(failure: Failure | undefined): void {
    this.#failure ??= failure;
  }

  /** Runs a holder's own `release` now, or in the background after the work that relies on it. */
  async releaseBy(release: () => Promise<void>): Promise<void> {
    if (!this.has("background", "nested")) return keepAlive(release(), this.waitUntil);
    this.#deferredRelease = release;
  }

  #add(kind: PartKind): Part {
    const part = { kind, isStalled: false };
    this.#parts.add(part);
    let closing: Promise<Ending> | undefined;
    return {
      setStalled: (isStalled) => {
        if (part.isStalled === isStalled) return;
        part.isStalled = isStalled;
        this.#passOnStall();
      },
      close: (failure) => {
        if (this.#parts.delete(part)) closing = this.#afterPart(failure);
        return closing ?? this.ended;
      },
    };
  }

  async #afterPart(failure: Failure | undefined): Promise<Ending> {
    this.fail(failure);
    const isLast = this.#parts.size === 0;
    const release = this.#deferredRelease;
    if (release && !this.has("background", "nested")) {
      this.#deferredRelease = undefined;
      keepAlive(release().catch(this.active.client.logUnheard), this.waitUntil);
    }
    if (!isLast) {
      this.#passOnStall();
      return this.standing;
    }
    this.link.work = undefined;
    const ending = this.#share.end(await this.#finish?.(this.#failure));
    this.cancel();
    this.#ended.resolve(await ending);
    return ending;
  }

  #passOnStall(): void {
    if (this.#parts.size > 0) this.#share.setStalled([...this.#parts].every(({ isStalled }) => isStalled));
  }
}
