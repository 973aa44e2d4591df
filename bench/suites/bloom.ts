/** A Bloom filter at its capacity, asked about its members and as many strangers. */
import { createLocks } from "../../src/index.js";
import { bloomFilter } from "../../src/objects/index.js";
import type { DistantRedis } from "../../tooling/distant-redis.js";
import { type Row, row } from "../report.js";

const CAPACITY = 100_000;
const BATCH = 10_000;

async function countTrue(kind: string, ask: (items: string[]) => Promise<boolean[]>): Promise<number> {
  let count = 0;
  for (let start = 0; start < CAPACITY; start += BATCH) {
    const answers = await ask(Array.from({ length: BATCH }, (_, index) => `${kind}:${start + index}`));
    count += answers.filter(Boolean).length;
  }
  return count;
}

export async function bloom(db: DistantRedis): Promise<Row[]> {
  const filter = bloomFilter(createLocks({ redis: db.client() }), crypto.randomUUID(), {
    capacity: CAPACITY,
    errorRate: 0.03,
  });
  await countTrue("member", filter.add);
  return [
    row("100,000 items at 0.03: members not found", {
      edgelock: CAPACITY - (await countTrue("member", filter.has)),
    }),
    row("100,000 items at 0.03: false-positive rate", {
      edgelock: (await countTrue("stranger", filter.has)) / CAPACITY,
    }),
  ];
}
