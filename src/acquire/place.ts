import type { Client } from "../client/client.js";
import { currentAccount } from "../core/invocation.js";
import type { ActiveLease } from "../lease/active-lease.js";
import { namesOf } from "../store/spec.js";
import { deferred, ignore } from "../util/time.js";
import { Line } from "./line.js";
import { linesFor, trustedMsFor } from "./lines.js";
import type { LockRequest } from "./options.js";

let arrivals = 0;

/** One call's place in the lines of its names. It waits in one line at a time, so it holds up no other name. */
export class Place<Rider = unknown> {
  readonly names: string[];
  /** What a caller ahead of it in the line needs in order to serve it. */
  readonly rider: Rider | undefined;
  order = 0;
  isHolding = false;
  /** Whether it came to the front behind callers that Redis has answered, and so rides out an outage as they would. */
  hasStoodInLine = false;
  /** Called when a holder in this process lets go of one of its names. */
  onFreed: () => void = ignore;
  readonly trustedMs: () => number;
  readonly #client: Client;
  readonly #lines: Map<string, Line<Place<Rider>>>;
  #aheadIn: string[] = [];
  #waitsIn: Line<Place<Rider>> | undefined;
  #endWait: () => void = ignore;

  private constructor(client: Client, names: string[], rider: Rider | undefined) {
    this.#client = client;
    this.names = names;
    this.rider = rider;
    const invocation = currentAccount(client.subrequests())?.invocation;
    this.#lines = linesFor(client, invocation);
    this.trustedMs = () => trustedMsFor(client, invocation);
  }

  /** Gives nothing for a call that goes past the lines. */
  static for<Rider>(client: Client, request: LockRequest, rider?: Rider): Place<Rider> | undefined {
    const { spec, fair, waitMs } = request;
    // Rivals cannot see a caller that waits in memory, so they could pass a fair one.
    if (spec.mode !== "write" || spec.limit || fair || waitMs === 0) return undefined;
    return new Place(client, namesOf(spec.name), rider);
  }

  get isWaiting(): boolean {
    return this.#waitsIn !== undefined;
  }

  /** Whether it has come to the front, and is asking Redis by itself. */
  get isAhead(): boolean {
    return this.#aheadIn.length > 0;
  }

  /** Gives a promise for the end of its wait, unless it may ask Redis at once. One that has left gets its place back. */
  join(): Promise<void> | undefined {
    this.order ||= ++arrivals;
    this.stepUp(false);
    if (!this.isWaiting) return undefined;
    const turn = deferred<void>();
    [this.#endWait, this.hasStoodInLine] = [turn.resolve, true];
    return turn.promise;
  }

  stepUp(isDoubting: boolean): void {
    const lines = isDoubting ? [] : this.names.map((name) => this.#lines.get(name));
    this.#waitsIn = lines.find((line) => line?.holdsUp(this));
    if (this.#waitsIn) return void this.#waitsIn.addWaiting(this);
    this.#standAheadIn(this.names);
    this.#endWait();
  }

  /** Redis has refused it for this name, so the callers of its other names need not wait for it. */
  blockedOn(name: string | undefined): void {
    if (name && this.isAhead) this.#standAheadIn([name]);
  }

  /** Keeps the lines waiting until the lease is over. The next try then travels with the lease's last word. */
  hold(active: ActiveLease): void {
    this.isHolding = true;
    this.#standAheadIn(this.names);
    if (this.#client.store.keepsOrder) active.over.onAbort(() => this.leave());
    else active.whenOver().then(() => this.leave());
  }

  leave(): void {
    const [waitedIn, heldNames] = [this.#waitsIn, this.isHolding ? this.#aheadIn : []];
    this.#waitsIn = undefined;
    waitedIn?.remove(this);
    for (const name of heldNames) for (const asking of this.#lineOf(name).ahead) asking.onFreed();
    this.#standAheadIn([]);
    this.#endWait();
  }

  /** Redis is failing this call, so those behind it each find that out at once, and not one after another. */
  scatter(): void {
    for (const place of this.#aheadIn.flatMap((name) => this.#lineOf(name).waiting)) {
      place.hasStoodInLine = false;
      place.leave();
    }
  }

  /** The callers that wait directly behind it, for as long as each `canFollow`. */
  followers(most: number, canFollow: (place: Place<Rider>) => boolean): Place<Rider>[] {
    for (const name of this.#aheadIn) {
      const next = this.#lineOf(name).waiting.slice(0, most);
      const end = next.findIndex((place) => !canFollow(place));
      if (end !== 0 && next.length > 0) return end < 0 ? next : next.slice(0, end);
    }
    return [];
  }

  #standAheadIn(names: string[]): void {
    const before = this.#aheadIn;
    this.#aheadIn = names;
    for (const name of names) {
      const line = this.#lineOf(name);
      line.ahead.add(this);
      line.watchHolder();
    }
    for (const name of before) if (!names.includes(name)) this.#lineOf(name).remove(this);
  }

  #lineOf(name: string): Line<Place<Rider>> {
    const line = this.#lines.get(name) ?? new Line(() => this.#lines.delete(name));
    this.#lines.set(name, line);
    return line;
  }
}
