import { InvalidArgumentError, LeaseLostError, type LossReason } from "../errors.js";
import type { CallOptions } from "../redis/database.js";
import { now } from "../util/time.js";
import type { Backend } from "./backend.js";
import * as commands from "./commands.js";
import { toHandle } from "./handle.js";
import type { Grant, Hold, Reading } from "./hold.js";
import { Tenure } from "./tenure.js";

/** A script that ends a hold in place of a plain release, and whose verdict outranks the local clock's. */
export type Completion = (options: CallOptions) => Promise<unknown>;

export function assertDowngradable(hold: Hold): void {
  if (hold.limit) throw new InvalidArgumentError("lease", "is a semaphore's, which has no read mode.");
}

/** A hold that this process has, from its grant to its end. Users see it through a `Lease`. */
export class Holding {
  readonly backend: Backend;
  readonly tenure: Tenure;
  hold: Hold;
  /** How many nested `withLock` calls rely on this hold. */
  nested = 0;
  /** Set if the lease ended against its holder's will before this hold did. */
  loss: LeaseLostError | undefined;
  /** Whether the lease was still good when the first try at releasing it failed. */
  wasGoodAtFailure: boolean | undefined;
  readonly #ended = new AbortController();
  readonly #grantedAt = now();
  #heldMs = 0;
  #state: "held" | "handing-off" | "done" = "held";
  #releasing: Promise<void> | undefined;

  constructor(backend: Backend, { hold, reading }: Grant, outer?: Holding) {
    this.backend = backend;
    this.hold = hold;
    this.tenure = outer?.tenure ?? new Tenure(reading, (reason) => backend.emitLost(hold, reason));
    if (outer) {
      this.tenure.holds++;
      this.tenure.renewed(reading);
    }
  }

  /** Aborts when the holder itself ends this hold. */
  get ended(): AbortSignal {
    return this.#ended.signal;
  }

  assertHeld(): void {
    this.tenure.signal.throwIfAborted();
    this.ended.throwIfAborted();
  }

  async extend(by: commands.Extension): Promise<Reading> {
    const options = { signal: this.tenure.signal };
    const { reading } = await this.#whileHeld(() => this.backend.extend(this.hold, by, options));
    this.tenure.renewed(reading);
    if (this.tenure.remainingMs() === 0) this.tenure.lose("lapsed");
    this.assertHeld();
    if (by.ttlMs) this.emitExtended();
    return reading;
  }

  emitExtended(): void {
    const { name, token } = this.hold;
    this.backend.emit({ type: "extended", name, token, remainingMs: this.tenure.remainingMs() });
  }

  async downgrade(): Promise<void> {
    this.#assertSoleHold();
    assertDowngradable(this.hold);
    // Set first: if the answer is lost, the lease may already be a reader's.
    this.hold = { ...this.hold, mode: "read" };
    await this.#whileHeld(() => this.backend.ask((db) => commands.downgrade(db, this.hold)));
  }

  async handOff(ttlMs: number): Promise<string> {
    if (this.#state !== "handing-off") {
      this.#assertSoleHold();
      this.#state = "handing-off";
      this.#stop("handed-off");
    }
    try {
      await this.backend.ask((db) => commands.handOff(db, this.hold, ttlMs));
    } catch (error) {
      if (error instanceof LeaseLostError) this.#noteLoss(error);
      throw error;
    }
    this.#state = "done";
    return toHandle("ticket", this.hold);
  }

  async release(completion?: Completion): Promise<void> {
    if (this.#state === "done") return;
    this.#releasing ??= this.#release(completion).finally(() => {
      this.#releasing = undefined;
    });
    return this.#releasing;
  }

  async #release(completion?: Completion): Promise<void> {
    const { backend, hold } = this;
    if (this.#state === "handing-off") {
      // Nobody received the ticket, so nobody could resume what may have been parked.
      await backend.ask((db) => commands.abandon(db, hold));
    } else {
      this.#stop("released");
      await this.#sendRelease(completion);
    }
    this.#state = "done";
    if (this.loss) throw this.loss;
    backend.emit({ type: "released", name: hold.name, token: hold.token, heldMs: this.#heldMs });
  }

  async #sendRelease(completion?: Completion): Promise<void> {
    const isInTime = (): boolean => now() < this.tenure.deadline;
    this.wasGoodAtFailure = undefined;
    const options: CallOptions = {
      // Freeing a lost lease is a courtesy, and not worth keeping the caller from its error.
      ...(this.loss && !completion && { timeouts: 1 }),
      onFailure: () => {
        this.wasGoodAtFailure ??= !this.loss && isInTime();
      },
    };
    try {
      await (completion ? completion(options) : this.backend.release(this.hold, options));
      if (completion) this.loss = undefined;
    } catch (error) {
      if (!(error instanceof LeaseLostError)) throw this.loss ?? error;
      const lapsedWhileRetrying = this.wasGoodAtFailure && !isInTime() && error.reason !== "forced";
      if (completion || !lapsedWhileRetrying) this.#noteLoss(error);
    }
  }

  #stop(reason: LossReason): void {
    if (this.ended.aborted) return;
    this.loss = this.tenure.loss;
    this.#heldMs = now() - this.#grantedAt;
    this.#ended.abort(new LeaseLostError(reason));
    if (--this.tenure.holds === 0) this.tenure.end(reason);
  }

  async #whileHeld<T>(request: () => Promise<T>): Promise<T> {
    this.assertHeld();
    try {
      return await request();
    } catch (error) {
      if (error instanceof LeaseLostError && !this.ended.aborted) this.tenure.lose(error.reason);
      throw error;
    }
  }

  #assertSoleHold(): void {
    this.assertHeld();
    if (this.tenure.holds > 1 || this.nested > 0) commands.refuseShared();
  }

  #noteLoss(error: LeaseLostError): void {
    if (!this.tenure.signal.aborted) this.tenure.lose(error.reason);
    else if (!this.loss) this.backend.emitLost(this.hold, error.reason);
    this.loss = error;
  }
}
