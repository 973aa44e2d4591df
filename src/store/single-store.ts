import { InvalidArgumentError, LockBusyError } from "../errors.js";
import type { CallOptions, Database } from "../redis/database.js";
import { escapeText } from "../redis/keys.js";
import * as scripts from "../redis/scripts/lock.generated.js";
import { refuse } from "../util/input.js";
import type { Poll } from "../util/poll.js";
import { ignore } from "../util/time.js";
import type { Grant, Hold, HoldKey } from "./hold.js";
import type { Attempt, Extension, LockInfo, LockStore, NamePage, Refusal, Way } from "./lock-store.js";
import { describeName, type LockSpec, refuseShared, refuseUpgrade } from "./spec.js";
import { callFor, grantReaders, lost, readLockInfo, releaseReaders } from "./wire.js";

const modeLetter = (spec: LockSpec): string => (spec.limit ? "p" : spec.mode.charAt(0));

function refuseFull({ name }: LockSpec): never {
  throw new LockBusyError(
    `Lock ${describeName(name)} has 2,000 holders and waiters, the most it takes.`,
    1000,
  );
}

/** Locks on one database. Each step is one script. */
export class SingleStore implements LockStore {
  readonly #connect: () => Database;
  #database: Database | undefined;

  /** It connects on first use, so that a client can be made before its credentials exist. */
  constructor(connect: () => Database) {
    this.#connect = connect;
  }

  assertSingle(): void {}

  database(): Database {
    this.#database ??= this.#connect();
    return this.#database;
  }

  try(way: Way, attempt: Attempt, poll: Poll & CallOptions): Promise<Grant | Refusal> {
    if (way.by === "queue") return this.#queue(way, attempt, poll);
    const db = this.database();
    const { ttlMs } = way.spec;
    // A re-entry spans all that the outer hold has, however little was asked for.
    const from = way.by === "ticket" ? way.spec : way.outer;
    const hold = { ...from, ttlMs, id: attempt.id };
    if (way.by === "ticket") {
      const args = { ticketId: from.id, ticketToken: from.token, ttlMs };
      return db.run(scripts.resume, callFor(db, hold, args, poll), grantReaders(hold));
    }
    const args = { outerId: from.id, token: from.token, ttlMs, mode: modeLetter(way.spec) };
    const readers = { ...grantReaders(hold), upgrade: refuseUpgrade, full: () => refuseFull(hold) };
    return db.run(scripts.reenter, callFor(db, hold, args, poll), readers);
  }

  #queue(
    { spec, label, fair }: Way & { by: "queue" },
    attempt: Attempt,
    poll: Poll,
  ): Promise<Grant | Refusal> {
    const db = this.database();
    const hold = { ...spec, id: attempt.id };
    const polls = attempt.polls + 1;
    const args = {
      ...{ mode: modeLetter(spec), permits: spec.permits, limit: spec.limit, ttlMs: spec.ttlMs },
      ...{ label: escapeText(label), fair, arrival: attempt.arrival, polls, spendsId: attempt.ownsId },
      ...{ waitMs: poll.waitMs, waitedMs: Math.round(poll.waitedMs), isLast: poll.isLast },
      ...{ roundTripMs: db.roundTripMs, jitter: Number(Math.random().toFixed(3)) },
    };
    return db.run(scripts.acquire, callFor(db, hold, args, poll), {
      ...grantReaders(hold),
      refused: (reply): Grant | Refusal => ({
        delayMs: reply.integer(),
        from: reply.sentAt,
        next: { ...attempt, arrival: reply.integer(), polls },
      }),
      full: () => refuseFull(spec),
      "other-limit"(reply) {
        const limit = reply.integer() || "none";
        throw new InvalidArgumentError(
          "limit",
          `must agree with the lock's holders, whose limit is ${limit}.`,
        );
      },
    });
  }

  extend(hold: Hold, { ttlMs, maxHoldMs = 0 }: Extension, options?: CallOptions): Promise<Grant> {
    const db = this.database();
    const call = callFor(db, hold, { token: hold.token, ttlMs, maxHoldMs }, options);
    return db.run(scripts.extend, call, grantReaders(hold));
  }

  release(hold: Hold, options?: CallOptions, underAnyToken = false): Promise<number | undefined> {
    const db = this.database();
    const call = callFor(db, hold, { token: hold.token, underAnyToken }, options);
    return db.run(scripts.release, call, releaseReaders);
  }

  downgrade(hold: Hold): Promise<Grant> {
    const db = this.database();
    const readers = { ...grantReaders({ ...hold, mode: "read" }), shared: refuseShared };
    return db.run(scripts.downgrade, callFor(db, hold, { token: hold.token }), readers);
  }

  handOff(hold: Hold, ttlMs: number): Promise<void> {
    const db = this.database();
    const readers = { "handed-off": ignore, shared: refuseShared, lost };
    return db.run(scripts.handOff, callFor(db, hold, { token: hold.token, ttlMs }), readers);
  }

  abandon(hold: HoldKey): Promise<void> {
    const db = this.database();
    return db.run(scripts.abandon, callFor(db, hold, {}, { timeouts: 1 }), { abandoned: ignore });
  }

  inspect(space: string, names: string[]): Promise<LockInfo[]> {
    const db = this.database();
    const call = { name: names, keys: names.map((name) => db.keys.of(space, name)), args: {} };
    return db.run(scripts.inspect, call, { locks: (reply) => names.map(() => readLockInfo(reply)) });
  }

  scan(space: string, prefix: string, cursor = "0"): Promise<NamePage> {
    if (!/^\d{1,20}$/.test(cursor)) refuse("cursor", "the cursor of an earlier page", cursor);
    const db = this.database();
    const call = { name: prefix, keys: [], args: { cursor, pattern: db.keys.patternFor(space, prefix) } };
    return db.run(scripts.scan, call, {
      page: (reply) => ({
        cursor: reply.text().replace(/^0$/, "") || undefined,
        names: reply.rest(() => db.keys.nameIn(reply.text())),
      }),
    });
  }

  forceRelease(request: HoldKey, token: number): Promise<boolean> {
    const db = this.database();
    const readers = { forced: () => true, "not-held": () => false };
    return db.run(scripts.forceRelease, callFor(db, request, { token }), readers);
  }
}
