import { LockBusyError } from "../core/errors.js";
import type { Call, Database } from "../redis/database.js";
import { unescapeText } from "../redis/keys.js";
import type { Readers, Reply } from "../redis/reply.js";
import { scanKeys } from "../redis/scan.js";
import type { Script, ScriptArgs } from "../redis/script.js";
import * as scripts from "../redis/scripts/lock.generated.js";
import type { Step } from "../redis/step.js";
import { refuse } from "../util/input.js";
import { merged } from "../util/merged.js";
import type { Poll } from "../util/poll.js";
import { ignore } from "../util/time.js";
import type { Grant, Hold, HoldKey } from "./hold.js";
import type { Attempt, Extension, Freed, LockInfo, LockStore, NamePage, Refusal, Way } from "./lock-store.js";
import { pollArgs, refusalReaders, refuseFull } from "./queue-poll.js";
import { describeName, type LockSpec, refuseShared, refuseUpgrade } from "./spec.js";
import { callFor, grantReaders, lost, modeLetter, readFreed, readLockInfo, releaseReaders } from "./wire.js";

/** How a store sends a script. A quorum's member may spare the request. */
export type Send = <T, Args extends ScriptArgs>(
  db: Database,
  script: Script<Args>,
  call: Call<NoInfer<Args>>,
  readers: Readers<T>,
) => Promise<T>;

type NodePoll = Poll & Step & { proposedToken?: number | undefined };

function refuseLent({ name }: LockSpec, reply: Reply): never {
  const message = `The ticket for ${describeName(name)} is with another taker, who gives it back if its work fails.`;
  throw new LockBusyError(message, reply.integer(), {
    lock: name,
    blockedBy: unescapeText(reply.text()) || undefined,
  });
}

const ticketArgs = ({ id, token }: Hold) => ({ ticketId: id, ticketToken: token });
const loanOf = ({ token }: Hold): string => `loan:${token}`;

/** Locks on one database. Each step is one script. */
export class SingleStore implements LockStore {
  readonly requestsPerStep = 1;
  readonly #connect: () => Database;
  readonly #send: Send;
  #database: Database | undefined;

  /** It connects on first use, so that a client can be made before its credentials exist. */
  constructor(connect: () => Database, send: Send = (db, ...request) => db.run(...request)) {
    this.#connect = connect;
    this.#send = send;
  }

  get keepsOrder(): boolean {
    return this.database().gathers;
  }

  get isDown(): boolean {
    return this.database().health.isDown;
  }

  steer(signal: AbortSignal | undefined): Promise<void> {
    return this.database().steer(signal);
  }

  assertSingle(): void {}

  database(): Database {
    this.#database ??= this.#connect();
    return this.#database;
  }

  try(way: Way, attempt: Attempt, poll: NodePoll): Promise<Grant | Refusal> {
    if (way.by === "queue") return this.#queue(way, attempt, poll);
    const { ttlMs } = way.spec;
    // A re-entry spans all that the outer hold has, however little was asked for.
    const from = way.by === "ticket" ? way.spec : way.outer;
    const hold = { ...from, ttlMs, id: attempt.id };
    if (way.by === "ticket") {
      const args = { ...hold, ...ticketArgs(from), loanMs: way.loanMs };
      const readers = { ...grantReaders(hold), lent: (reply: Reply) => refuseLent(hold, reply) };
      return this.run(scripts.resume, args, readers, poll, loanOf(from));
    }
    const readers = { ...grantReaders(hold), upgrade: refuseUpgrade, full: () => refuseFull(hold) };
    return this.run(
      scripts.reenter,
      { ...hold, outerId: from.id, mode: modeLetter(way.spec) },
      readers,
      poll,
    );
  }

  async #queue(way: Way & { by: "queue" }, attempt: Attempt, poll: NodePoll): Promise<Grant | Refusal> {
    const db = this.database();
    const readers: Readers<Grant | Refusal> = merged(
      grantReaders(merged(way.spec, { id: attempt.id })),
      refusalReaders(way.spec, attempt),
    );
    return this.run(scripts.acquire, pollArgs(db, way, attempt, poll), readers, poll);
  }

  extend(hold: Hold, { ttlMs, maxHoldMs = 0 }: Extension, step?: Step): Promise<Grant> {
    return this.run(scripts.extend, { ...hold, ttlMs, maxHoldMs }, grantReaders(hold), step);
  }

  release(hold: Hold, step?: Step, isFinal = false): Promise<number | undefined> {
    return this.run(scripts.release, merged(hold, { isFinal }), releaseReaders, step);
  }

  downgrade(hold: Hold, isInQuorum = false): Promise<Grant> {
    return this.run(
      scripts.downgrade,
      { ...hold, isInQuorum },
      {
        ...grantReaders({ ...hold, mode: "read" }),
        shared: refuseShared,
      },
    );
  }

  handOff(hold: Hold, ttlMs: number, isInQuorum = false): Promise<void> {
    return this.run(
      scripts.handOff,
      { ...hold, ttlMs, isInQuorum },
      { "handed-off": ignore, shared: refuseShared, lost },
    );
  }

  giveBack(hold: HoldKey, ticket: Hold, step?: Step): Promise<number | undefined> {
    return this.run(
      scripts.giveBack,
      { ...hold, ...ticketArgs(ticket) },
      releaseReaders,
      step,
      loanOf(ticket),
    );
  }

  abandon(hold: HoldKey, step?: Step): Promise<void> {
    return this.run(scripts.abandon, hold, { abandoned: ignore }, { kind: "brief", ...step });
  }

  async inspect(space: string, names: string[]): Promise<LockInfo[]> {
    const db = this.database();
    if (db.isCluster && names.length > 1)
      return (await Promise.all(names.map((name) => this.inspect(space, [name])))).flat();
    const keys = names.map((name) => db.keys.of(space, name));
    const call = { name: [], space, keys, args: { withMarks: false } };
    return this.#send(db, scripts.inspect, call, { locks: (reply) => names.map(() => readLockInfo(reply)) });
  }

  async scan(space: string, prefix: string, cursor = "0"): Promise<NamePage> {
    if (!/^\d{1,20}$/.test(cursor)) refuse("cursor", "the cursor of an earlier page", cursor);
    const db = this.database();
    const page = await scanKeys(db, space, db.keys.patternFor(space, prefix), cursor, 500);
    const names = page.keys.map((key) => db.keys.nameIn(key));
    return { cursor: page.cursor, names: names.filter((name) => name.startsWith(prefix)) };
  }

  forceRelease(request: HoldKey, token: number): Promise<Freed | undefined> {
    return this.run(scripts.forceRelease, { ...request, token }, { forced: readFreed, "not-held": ignore });
  }

  /** Runs a script on a hold. */
  run<T, Args extends ScriptArgs>(
    script: Script<Args>,
    args: HoldKey & NoInfer<Args>,
    readers: Readers<T>,
    step?: Step,
    ...ownKeys: string[]
  ): Promise<T> {
    const db = this.database();
    return this.#send(db, script, callFor(db, args, step, ...ownKeys), readers);
  }
}
