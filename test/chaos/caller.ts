/** What the workloads of one process have in common. */
import { setTimeout as sleep } from "node:timers/promises";
import { BUILT_IN_SETTINGS } from "../../src/client/settings.js";
import type * as http from "../../src/http/index.js";
import type * as edgelock from "../../src/index.js";
import type { Lease, LockName, LockOptions, Locks, LocksOptions } from "../../src/index.js";
import type * as objects from "../../src/objects/index.js";
import type { AnyRedisClient } from "../../src/redis/connection.js";
import { ignore } from "../../src/util/time.js";
import { seededRandom } from "../../tooling/statistics.js";
import { ask, tell } from "./channel.js";
import { trueTime } from "./history.js";
import { type ClientOrder, TIMEOUT_MS, TTL_MS } from "./order.js";
import { beginWait, type HoldFacts, type Watched, Witness } from "./witness.js";

export type Release = typeof edgelock & typeof http & typeof objects;

export interface Workload {
  /** How often it is chosen, beside the others. */
  weight: number;
  run(caller: Caller): Promise<unknown>;
}

export interface Section extends HoldFacts {
  options?: LockOptions;
  locks?: Locks;
  /** How long to hold on, where that takes renewals. */
  holdMs?: number;
  onEntry?(): void;
}

const CHANCE_OF_STALL = 0.005;

export class WorkFailed extends Error {}

export class Caller {
  readonly random: () => number;
  readonly release: Release;
  readonly redis: AnyRedisClient;
  /** They last as long as the process, so it remembers which of them is down. */
  readonly quorum: AnyRedisClient[];
  /** Most callers share this client, and so its lines and groups. */
  readonly locks: Locks;
  /** Its transactions start with a short lease, which a commit may outlast. */
  readonly locksWithNoTtl: Locks;
  readonly order: ClientOrder;
  /** How many calls have found Redis unavailable. */
  misses = 0;

  constructor(order: ClientOrder, release: Release, [single, ...quorum]: AnyRedisClient[]) {
    this.order = order;
    this.random = seededRandom(order.seed);
    this.release = release;
    this.redis = single as AnyRedisClient;
    this.quorum = quorum;
    this.locks = this.locksWith({});
    this.locksWithNoTtl = this.withDefaultTtl(2 * TTL_MS, this.redis);
  }

  get #hasRunningClock(): boolean {
    return this.order.clock !== "frozen";
  }

  /** With no `onEvent`, every failure in the background would be printed. */
  locksWith(options: LocksOptions): Locks {
    const { subrequests } = this.order;
    const usual = { redis: this.redis, ttl: TTL_MS, timeout: TIMEOUT_MS, onEvent: ignore };
    return this.release.createLocks({ ...usual, ...(subrequests && { subrequests }), ...options });
  }

  /** A client on which nobody chose a `ttl`, made as if the default were as short as the other leases here. */
  withDefaultTtl(ttlMs: number, redis: LocksOptions["redis"]): Locks {
    const usualMs = BUILT_IN_SETTINGS.ttlMs;
    BUILT_IN_SETTINGS.ttlMs = ttlMs;
    // The previous release has settings of its own, which this does not reach.
    const locks = this.locksWith({ redis, ttl: this.order.previousRelease ? ttlMs : undefined });
    BUILT_IN_SETTINGS.ttlMs = usualMs;
    return locks;
  }

  oneOf<T>(items: readonly T[]): T {
    return items[Math.floor(this.random() * items.length)] as T;
  }

  pause(): Promise<void> {
    return sleep(this.random() < CHANCE_OF_STALL ? 1.5 * TTL_MS : 4 * this.random());
  }

  failSometimes(chance: number): void {
    if (this.random() < chance) throw new WorkFailed();
  }

  witness(lease: Watched, facts: HoldFacts): Witness {
    return new Witness(lease, facts, this.#hasRunningClock);
  }

  /** A writer updates the store without minding its lease, as a paused one would. */
  async work(lease: Lease, facts: HoldFacts, holdMs = 0): Promise<Witness> {
    const witness = this.witness(lease, facts);
    const row = { type: "store", name: [lease.name].flat()[0] as string, token: lease.token } as const;
    const value = facts.share ? undefined : await ask(row);
    await this.pause();
    for (let heldMs = 0; heldMs < holdMs && !lease.signal.aborted; heldMs += TTL_MS / 4) {
      await sleep(TTL_MS / 4);
      witness.look();
    }
    if (typeof value === "number") await ask({ ...row, value: value + 1 });
    witness.look();
    if (!this.#hasRunningClock || this.random() < 0.1) await witness.checkpoint();
    return witness;
  }

  /** Makes a call, and reports its wait, which ends when its work begins. */
  waiting<Args extends unknown[], T, Answer>(
    name: LockName,
    work: (...args: Args) => T,
    call: (work: (...args: Args) => T) => Promise<Answer>,
  ): Promise<Answer> {
    // A caller that is short of subrequests may rightly sleep for longer than a lock may idle.
    const endWait = this.order.subrequests ? ignore : beginWait(name);
    function enter(...args: Args): T {
      endWait();
      return work(...args);
    }
    return call(enter).finally(endWait);
  }

  withLock<T>(
    name: LockName,
    work: (lease: Lease) => T | Promise<T>,
    { locks = this.locks, options }: Pick<Section, "locks" | "options"> = {},
  ): Promise<T> {
    return this.waiting(name, work, (enter) => locks.withLock(name, enter, options));
  }

  async section(name: LockName, { locks, options, holdMs, onEntry, ...facts }: Section): Promise<void> {
    const timed = async (lease: Lease) => {
      onEntry?.();
      return { witness: await this.work(lease, facts, holdMs), endedAt: trueTime() };
    };
    const { witness, endedAt } = await this.withLock(name, timed, { locks, options });
    witness.covered(endedAt);
  }

  /** Busy, lost and unreachable are all fair answers here. Any other error ends the process, and fails the run. */
  readonly tolerate = (error: unknown): void => {
    const { LockError, InvalidArgumentError, RedisUnavailableError } = this.release;
    if (error instanceof WorkFailed) return;
    if (!(error instanceof LockError) || error instanceof InvalidArgumentError) throw error;
    if (error instanceof RedisUnavailableError) this.misses++;
    tell({ type: "error", key: `${error.name} ${Object(error).reason ?? ""}`.trim() });
  };
}
