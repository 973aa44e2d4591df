import { RedisUnavailableError } from "../core/errors.js";
import { ignore, now, within } from "../util/time.js";
import { loadsOf } from "./loads.js";
import type { Parcel } from "./parcel.js";
import { type Destination, Request } from "./request.js";

type Timer = ReturnType<typeof setTimeout>;

export interface Capacity {
  /** How many requests may be in flight, and how many parcels each may carry. */
  requests: number;
  parcels: number;
  /** Work that ends on timers ends over several ticks, so the request after one that has just left waits this long. */
  spacingMs: number;
}

/** Kept for last words and renewals, so that slow tries cannot cost a lease. */
const URGENT_REQUESTS = 2;
/** A request that takes longer may be hung, so it no longer keeps others waiting. */
const OVERDUE_MS = 2000;
/** Calls that are made together reach the channel after different numbers of `await`s, but seldom this many apart. */
const QUIET_TURNS = 32;

/** The queue under every call. It decides when a request leaves, and which parcels go in it. */
export class Channel {
  readonly #destination: Destination;
  readonly #capacity: Capacity;
  /** Each with the timer for when it is due, if it came early. */
  readonly #waiting = new Map<Parcel, Timer | undefined>();
  #inFlight = 0;
  #sent = 0;
  #lastSentAt = -Infinity;
  /** Above 0 while the calls of one tick are being gathered. */
  #turnsLeft = 0;
  #timer: Timer | undefined;
  #timerAt = Infinity;

  constructor(destination: Destination, capacity: Capacity) {
    this.#destination = destination;
    this.#capacity = capacity;
  }

  add(parcel: Parcel): void {
    const { handling } = parcel;
    const earlyMs = handling.dueAt - now();
    // A timer of its own, which no other parcel can put off where the clock stands still.
    const timer = earlyMs > 0 ? setTimeout(() => this.#fallDue([parcel]), earlyMs) : undefined;
    if (handling.treatment.isBackground) timer?.unref?.();
    this.#waiting.set(parcel, timer);
    parcel.leave = () => this.#remove(parcel);
    if (timer) return;
    const mayGoAt = this.#inFlight > 0 ? this.#lastSentAt + this.#capacity.spacingMs : 0;
    if (mayGoAt > now()) this.#lookAt(mayGoAt);
    else this.#lookAfterThisTick();
  }

  /** Sends the parcels that are only waiting for company. */
  hurry(): void {
    this.#fallDue([...this.#waiting.keys()].filter(({ handling }) => handling.earliestAt <= now()));
  }

  #fallDue(parcels: Parcel[]): void {
    for (const { handling } of parcels) handling.dueAt = handling.earliestAt = 0;
    this.#lookAfterThisTick();
  }

  #remove(parcel: Parcel): void {
    clearTimeout(this.#waiting.get(parcel));
    if (this.#waiting.delete(parcel) && this.#waiting.size === 0) this.#clearTimer();
  }

  /** Counts turns of the microtask queue, since a timer would delay a lone call and fake timers would hold it. */
  async #lookAfterThisTick(): Promise<void> {
    const isGathering = this.#turnsLeft > 0;
    this.#turnsLeft = this.#capacity.parcels > 1 ? QUIET_TURNS : 1;
    if (isGathering) return;
    for (; this.#turnsLeft > 0; this.#turnsLeft--) await undefined;
    this.#look(now());
  }

  #lookAt(time: number): void {
    if (time >= this.#timerAt) return;
    this.#clearTimer();
    this.#timerAt = time;
    // The time is passed on, since a timer can fire a little early and a Worker's clock can stand still.
    this.#timer = setTimeout(() => this.#look(Math.max(time, now())), time - now());
  }

  #clearTimer(): void {
    clearTimeout(this.#timer);
    [this.#timer, this.#timerAt] = [undefined, Infinity];
  }

  #look(time: number): void {
    this.#clearTimer();
    const [urgent, others]: [Parcel[], Parcel[]] = [[], []];
    for (const parcel of this.#waiting.keys()) {
      const { earliestAt, expiresAt, treatment } = parcel.handling;
      if (expiresAt <= time) this.#expire(parcel);
      else if (earliestAt <= time) (treatment.isUrgent ? urgent : others).push(parcel);
    }
    for (const load of loadsOf(urgent.concat(others), this.#capacity.parcels)) {
      const due = load.filter(({ handling }) => handling.dueAt <= time);
      const reserve = load[0]?.handling.treatment.isUrgent ? URGENT_REQUESTS : 0;
      if (due.length > 0 && this.#inFlight < this.#capacity.requests + reserve) this.#send(load, due);
    }
    for (const { handling } of this.#waiting.keys())
      if (handling.dueAt <= time) this.#lookAt(handling.expiresAt);
  }

  #expire(parcel: Parcel): void {
    this.#remove(parcel);
    parcel.reject(
      new RedisUnavailableError("Redis is too slow to take all of the calls that wait for it.", "slow"),
    );
  }

  async #send(load: Parcel[], due: Parcel[]): Promise<void> {
    for (const parcel of load) this.#remove(parcel);
    // The callers take turns, so that no one caller's context can keep failing the others.
    const carrier = due[this.#sent++ % due.length] as Parcel;
    if (carrier.handling.account) carrier.handling.account.spent++;
    for (const invocation of new Set(load.map(({ handling }) => handling.account?.invocation))) {
      if (invocation) invocation.spent++;
    }
    this.#inFlight++;
    this.#lastSentAt = now();
    await within(
      new Request(this.#destination, load, (parcel) => this.add(parcel)).send(carrier),
      OVERDUE_MS,
      ignore,
    );
    this.#inFlight--;
    if (this.#waiting.size > 0) this.#lookAfterThisTick();
  }
}
