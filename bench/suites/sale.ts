/** Read, change and write one number: a transaction, beside each peer's lock around a GET and a SET. */

import type { Redis } from "@upstash/redis";
import { createLocks, transaction } from "../../src/index.js";
import { cart, inventory } from "../../src/objects/index.js";
import type { DistantRedis } from "../../tooling/distant-redis.js";
import { percentile } from "../../tooling/statistics.js";
import { edgelock, LIBRARIES, type Library } from "../libraries.js";
import { pick, type Row, row } from "../report.js";

const STOCK = 1000;
const BUYERS = 150;
const LONE_SALES = 40;
const ROUNDS = 3;

/** One client a buyer, as when each runs in its own function instance. */
interface Seller {
  connect(redis: Redis): (key: string) => Promise<unknown>;
  sold(redis: Redis, key: string): Promise<number>;
}

const soldFromKey: Seller["sold"] = async (redis, key) => STOCK - Number(await redis.get(key));

const soldFromInventory: Seller["sold"] = async (redis, key) =>
  (await inventory(createLocks({ redis }), key, { stock: STOCK }).peek()).sold;

const productsOf = (key: string): string[] => ["adult", "child", "vip"].map((product) => `${key}:${product}`);

const underLock = (library: Library): Seller => ({
  connect(redis) {
    const section = library.connect(redis);
    return (key) =>
      section(`lock:${key}`, async () => void (await redis.set(key, Number(await redis.get(key)) - 1)));
  },
  sold: soldFromKey,
});

const PEERS = LIBRARIES.filter((library) => library !== edgelock);

const SELLERS: Record<string, Seller> = {
  transaction: {
    connect(redis) {
      const locks = createLocks({ redis, timeout: "10s", wait: "1min" });
      return (key) => transaction(locks, key, (tx) => tx.set(key, Number(tx.get(key)) - 1));
    },
    sold: soldFromKey,
  },
  inventory: {
    connect(redis) {
      const locks = createLocks({ redis, timeout: "10s" });
      return (key) => inventory(locks, key, { stock: STOCK }).reserve(crypto.randomUUID());
    },
    sold: async (redis, key) =>
      (await inventory(createLocks({ redis }), key, { stock: STOCK }).peek()).reserved,
  },
  "inventory, and confirm": {
    connect(redis) {
      const locks = createLocks({ redis, timeout: "10s" });
      return async (key) => {
        const [seats, id] = [inventory(locks, key, { stock: STOCK }), crypto.randomUUID()];
        await seats.reserve(id);
        await seats.confirm(id);
      };
    },
    sold: soldFromInventory,
  },
  "inventory, in one request": {
    connect(redis) {
      const locks = createLocks({ redis, timeout: "10s" });
      return (key) => inventory(locks, key, { stock: STOCK }).confirm(crypto.randomUUID(), { units: 1 });
    },
    sold: soldFromInventory,
  },
  "cart of three": {
    connect(redis) {
      const locks = createLocks({ redis, timeout: "10s" });
      return (key) =>
        cart(productsOf(key).map((name) => ({ from: inventory(locks, name, { stock: STOCK }) }))).confirm(
          crypto.randomUUID(),
        );
    },
    sold: async (redis, key) =>
      Math.min(...(await Promise.all(productsOf(key).map((name) => soldFromInventory(redis, name))))),
  },
  ...Object.fromEntries(PEERS.map((library) => [library.name, underLock(library)])),
};

interface Figures {
  ms: number;
  requests: number;
  billed: number;
}

/** What one sale takes, when so many buyers at once each buy so many times in a row. */
async function sell(db: DistantRedis, seller: Seller, buyers: number, each: number): Promise<Figures> {
  const key = crypto.randomUUID();
  await db.command("SET", key, String(STOCK));
  const clients = Array.from({ length: buyers }, db.client);
  // Connections are opened first, so that their set-up is charged to no library.
  await Promise.all(clients.map((redis) => redis.ping()));
  const usage = await db.measure(async () => {
    const startedAt = performance.now();
    await Promise.all(
      clients.map(seller.connect).map(async (buy) => {
        for (let bought = 0; bought < each; bought++) await buy(key);
      }),
    );
    return performance.now() - startedAt;
  });
  const sales = await seller.sold(db.client(), key);
  if (sales !== buyers * each) throw new Error(`${buyers * each} sales were counted as ${sales}.`);
  return { ms: usage.value / sales, requests: usage.requests / sales, billed: usage.billed / sales };
}

/** The sellers take turns within each round, so that a slow spell of the machine hits them alike. */
async function medians(db: DistantRedis, buyers: number, each: number): Promise<Record<string, Figures>> {
  const runs = Object.entries(SELLERS).map(([name, seller]) => ({ name, seller, rounds: [] as Figures[] }));
  for (let round = 0; round < ROUNDS; round++) {
    for (const { seller, rounds } of runs) rounds.push(await sell(db, seller, buyers, each));
  }
  return Object.fromEntries(
    runs.map(({ name, rounds }) => {
      const median = (figure: keyof Figures): number =>
        percentile(
          rounds.map((each) => each[figure]),
          50,
        );
      return [name, { ms: median("ms"), requests: median("requests"), billed: median("billed") }];
    }),
  );
}

function rowsOf(workload: string, results: Record<string, Figures>): Row[] {
  const bestPeerMs = Math.min(...PEERS.map(({ name }) => results[name]?.ms ?? Infinity));
  return [
    row(
      `${workload}: sales a second`,
      pick(results, ({ ms }) => 1000 / ms),
    ),
    row(
      `${workload}: over the best peer`,
      pick(results, ({ ms }) => bestPeerMs / ms),
    ),
    row(
      `${workload}: requests a sale`,
      pick(results, ({ requests }) => requests),
    ),
    row(
      `${workload}: billed a sale`,
      pick(results, ({ billed }) => billed),
    ),
  ];
}

export async function sale(db: DistantRedis): Promise<Row[]> {
  for (const seller of Object.values(SELLERS)) await sell(db, seller, 5, 2);
  return [
    ...rowsOf("One caller", await medians(db, 1, LONE_SALES)),
    ...rowsOf(`${BUYERS} buyers at once`, await medians(db, BUYERS, 1)),
  ];
}
