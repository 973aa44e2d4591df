import { InvalidArgumentError, type LossReason } from "../errors.js";
import type { Emit } from "../events.js";
import { keepAlive } from "../platform.js";
import type { CallOptions, Database } from "../redis/database.js";
import { newId } from "../util/ids.js";
import { type Extension, extend, release } from "./commands.js";
import type { Grant, Hold } from "./hold.js";
import { majority } from "./majority.js";
import type { LockRequest, Settings } from "./options.js";
import { type ContenderOn, quorumContender, shortest } from "./quorum.js";
import { type Contender, waitForGrant } from "./waiting.js";

export interface BackendSettings {
  /** Called on first use, so that a client can be made before its credentials exist. */
  connect(): Database[];
  isQuorum: boolean;
  defaults: Settings;
  timeoutMs: number;
  emit: Emit;
}

export type WaitTerms = Pick<LockRequest, "want" | "waitMs" | "signal" | "sharedId">;

// A last poll, its retries and a withdrawal.
const REQUESTS_TO_END_A_WAIT = 7;

/** Where one client's locks live: one database, or a quorum of them. The code above it cannot tell which. */
export class Backend {
  readonly defaults: Settings;
  readonly timeoutMs: number;
  readonly emit: Emit;
  readonly #settings: BackendSettings;
  #databases: Database[] | undefined;

  constructor(settings: BackendSettings) {
    this.defaults = settings.defaults;
    this.timeoutMs = settings.timeoutMs;
    this.emit = settings.emit;
    this.#settings = settings;
  }

  get databases(): Database[] {
    this.#databases ??= this.#settings.connect();
    return this.#databases;
  }

  emitLost({ space, name, token }: Hold, reason: LossReason): void {
    // A load that `invalidate` cuts off is routine, and must not trip an alert on lost leases.
    if (space !== "flight" || reason !== "forced") this.emit({ type: "lost", name, token, reason });
  }

  /** Refuses, by name, a feature that a majority cannot make safe. */
  refuseQuorum(feature: string): void {
    if (this.#settings.isQuorum) {
      throw new InvalidArgumentError(feature, "needs a single database: a quorum cannot make it safe.");
    }
  }

  onlyDatabase(feature: string): Database {
    this.refuseQuorum(feature);
    return this.databases[0] as Database;
  }

  /** Resolves with the answers of a majority, which for one database is that one's. */
  async ask<T>(command: (db: Database, index: number) => Promise<T>): Promise<T[]> {
    const answers = this.databases.map(command);
    if (!this.#settings.isQuorum) return Promise.all(answers);
    keepAlive(Promise.allSettled(answers));
    return majority(answers);
  }

  async extend(hold: Hold, by: Extension, options?: CallOptions): Promise<Grant> {
    return shortest(await this.ask((db) => extend(db, hold, by, options)));
  }

  /** Resolves to the time held, unless the hold had been released before. */
  async release(hold: Hold, options?: CallOptions): Promise<number | undefined> {
    const [heldMs] = await this.ask((db) => release(db, hold, this.#settings.isQuorum, options));
    return heldMs;
  }

  contend(terms: WaitTerms, contenderOn: ContenderOn): Promise<Grant> {
    const { databases } = this;
    return this.wait(terms, (id) =>
      this.#settings.isQuorum
        ? quorumContender(databases, contenderOn)
        : contenderOn(databases[0] as Database, id),
    );
  }

  wait<Outcome>(
    terms: WaitTerms,
    contenderFor: (id: string) => Contender<Outcome>,
  ): Promise<Grant | Outcome> {
    const { want, waitMs, signal, sharedId } = terms;
    // No try may withdraw a shared id, since another may be about to receive its hold.
    const newContender = (): Contender<Outcome> =>
      sharedId
        ? { ...contenderFor(sharedId), canStartOver: false, abandon: async () => {} }
        : contenderFor(newId());
    const pollsLeft = (): number =>
      Math.min(...this.databases.map((db) => db.requestsLeft)) - REQUESTS_TO_END_A_WAIT;
    return waitForGrant({ name: want.name, waitMs, signal, emit: this.emit, pollsLeft, newContender });
  }
}
