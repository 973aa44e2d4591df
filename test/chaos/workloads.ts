/** One use of the library, chosen at random from every kind of lock and `once`. */
import { setTimeout as sleep } from "node:timers/promises";
import { Redis } from "@upstash/redis";
import {
  createLocks,
  fenced,
  InvalidArgumentError,
  type Lease,
  LockError,
  type LockOptions,
  type RedisClient,
  timerHeartbeat,
} from "../../src/index.js";
import { acquire, release } from "../../src/redis/scripts/lock.generated.js";
import { newId } from "../../src/util/ids.js";
import { patching } from "../harness/patched-client.js";
import { type Address, type ClientOrder, NAMES, SEMAPHORE_LIMIT, TTL_MS, trueTime } from "./history.js";
import { askStore, tell, Witness } from "./witness.js";

const DEFAULTS = { ttl: TTL_MS, wait: 4 * TTL_MS, timeout: TTL_MS / 2 };
const CHANCE_OF_STALL = 0.005;

const withoutOwnerCheck = patching(
  release,
  'holders.drop_hold(lock, "#" .. hold.id)',
  "table.remove(lock.holders, 1)",
);
const connect = (address: Address): RedisClient => new Redis({ ...address, retry: { retries: 0 } });

/** Keeps in `nodes` the nodes whose last answer to an acquire was a grant. */
const notingGrants =
  (nodes: number[]) =>
  (address: Address, node: number): RedisClient => ({
    async exec(command) {
      const isAcquire = command[1] === acquire.keyLockingSha;
      if (isAcquire && nodes.includes(node)) nodes.splice(nodes.indexOf(node), 1);
      const reply = await connect(address).exec(command);
      if (isAcquire && String(reply).startsWith("held")) nodes.push(node);
      return reply;
    },
  });

function workloadsFor(order: ClientOrder, random: () => number): (() => Promise<unknown>)[] {
  const oneOf = (names: string[]): string => names[Math.floor(random() * names.length)] as string;
  const pause = (): Promise<void> => sleep(random() < CHANCE_OF_STALL ? 1.5 * TTL_MS : 4 * random());
  const redis = order.hasBrokenRelease ? withoutOwnerCheck(connect(order.single)) : connect(order.single);
  let hasFailed = false;
  const locks = createLocks({
    ...DEFAULTS,
    redis,
    onEvent({ type }) {
      hasFailed ||= type === "error";
    },
  });
  const nodes: number[] = [];
  const quorum = createLocks({ ...DEFAULTS, redis: order.quorum.map(notingGrants(nodes)) });

  /** A writer updates the store without minding its lease, as a paused one would. */
  async function work(lease: Lease, kind: string, share = 1): Promise<Witness> {
    const witness = new Witness(
      lease,
      { kind, share, ...(kind === "quorum" && { nodes }) },
      order.clock !== "frozen",
    );
    const name = [lease.name].flat()[0] as string;
    const value = share === 1 ? await askStore(name, lease.token) : undefined;
    await pause();
    if (value !== undefined) await askStore(name, lease.token, value + 1);
    witness.look();
    if (order.clock === "frozen" || random() < 0.2) await witness.checkpoint();
    return witness;
  }

  async function section(
    kind: string,
    name: string | string[],
    options?: LockOptions,
    share = 1,
  ): Promise<void> {
    const timed = async (lease: Lease) => ({ witness: await work(lease, kind, share), endedAt: trueTime() });
    const { witness, endedAt } = await (kind === "quorum" ? quorum : locks).withLock(name, timed, options);
    witness.covered(endedAt);
  }

  const permits = Math.ceil(3 * random());
  return [
    () => section("mutex", oneOf(NAMES.mutex)),
    () => section("fair", oneOf(NAMES.mutex), { fair: true }),
    () => section("heartbeat", oneOf(NAMES.mutex), { heartbeat: timerHeartbeat() }),
    () => section("multi", [oneOf(NAMES.mutex), oneOf(NAMES.mutex)]),
    () => section("read", oneOf(NAMES.shared), { mode: "read" }, 0),
    () =>
      section("semaphore", oneOf(NAMES.pool), { limit: SEMAPHORE_LIMIT, permits }, permits / SEMAPHORE_LIMIT),
    () => section("quorum", oneOf(NAMES.quorum)),
    () =>
      locks.withLock(oneOf(NAMES.shared), async (lease) => {
        await work(lease, "write");
        await lease.downgrade();
        await locks.withLock(lease.name, (inner) => work(inner, "downgraded", 0), {
          mode: "read",
          reenter: lease,
        });
      }),
    () =>
      locks.withLock(oneOf(NAMES.mutex), async (lease) => {
        const [data, key] = [fenced(lease), `count:${lease.name}`];
        for (const _ of [1, 2]) {
          const value = Number(await data.get(key)) + 1;
          await pause().then(() => data.set(key, value, { ttl: "1d" }));
          tell({ type: "increment", key, value });
        }
      }),
    async () => {
      const ticket = await locks.withLock(oneOf(NAMES.mutex), (lease) =>
        work(lease, "mutex").then(() => lease.handOff()),
      );
      // The message that carries it is delivered twice.
      await Promise.allSettled([1, 2].map(() => locks.resume(ticket, (lease) => work(lease, "resumed"))));
    },
    async () => {
      const key = `tick:${Math.floor(trueTime() / 100)}`;
      const result = await locks.once(key, () => pause().then(newId), {
        ttl: TTL_MS,
        wait: TTL_MS,
        heartbeat: false,
      });
      // A run whose result did not reach Redis may be repeated: guards are at-least-once.
      if (result.status === "ran" && !hasFailed)
        tell({ type: "once", key, status: "recorded", value: result.value });
      if (result.status === "replayed") tell({ type: "once", key, status: "replayed", value: result.value });
    },
  ];
}

/** Busy, lost and unreachable are all fair answers here. Any other error ends the process, and fails the run. */
export async function runWorkload(order: ClientOrder, random: () => number): Promise<void> {
  const workloads = workloadsFor(order, random);
  try {
    await workloads[Math.floor(random() * workloads.length)]?.();
  } catch (error) {
    if (!(error instanceof LockError) || error instanceof InvalidArgumentError) throw error;
  }
}
