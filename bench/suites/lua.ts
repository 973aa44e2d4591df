/** Redis's own time for uncontended calls, beside the previous release's. The two take turns, since machines drift. */
import { pathToFileURL } from "node:url";
import * as current from "../../src/index.js";
import type { DistantRedis } from "../../tooling/distant-redis.js";
import { buildPreviousRelease } from "../../tooling/previous-release.js";
import { percentile } from "../../tooling/statistics.js";
import { type Row, row } from "../report.js";

type Call = (release: typeof current, locks: current.Locks, name: string) => Promise<unknown>;

const [ROUNDS, CALLS_A_ROUND] = [21, 50];

const lock: Call = (_, locks, name) => locks.withLock(name, () => {});
const guard: Call = (_, locks, name) => locks.once(name, () => 1);
const change: Call = (release, locks, name) => release.transaction(locks, name, (tx) => tx.set(name, 1));

export async function lua(db: DistantRedis): Promise<Row[]> {
  const previous: typeof current = await import(
    pathToFileURL(`${buildPreviousRelease()}/dist/index.js`).href
  );
  await db.setRoundTrip(0);

  function timer(release: typeof current, call: Call, nameOf: () => string): () => Promise<number> {
    const locks = release.createLocks({ redis: db.client(), prefix: crypto.randomUUID() });
    return async () => {
      const { scriptMs } = await db.measure(async () => {
        for (let made = 0; made < CALLS_A_ROUND; made++) await call(release, locks, nameOf());
      });
      return (1000 * scriptMs) / CALLS_A_ROUND;
    };
  }

  async function compare(
    workload: string,
    call: Call,
    nameOf = (): string => crypto.randomUUID(),
  ): Promise<Row> {
    const [timeBefore, timeNow] = [timer(previous, call, nameOf), timer(current, call, nameOf)];
    const rounds: { before: number; now: number }[] = [];
    while (rounds.length < ROUNDS) rounds.push({ before: await timeBefore(), now: await timeNow() });
    const median = (figure: (round: (typeof rounds)[number]) => number): number =>
      percentile(rounds.map(figure), 50);
    return row(workload, {
      "µs in 0.3.0": median(({ before }) => before),
      "µs now": median(({ now }) => now),
      Ratio: median(({ before, now }) => now / before),
    });
  }

  return [
    await compare("`withLock`", lock),
    await compare("`once`", guard),
    await compare("`transaction`", change),
    await compare("`withLock` on one name, whose record fills with receipts", lock, () => "busy"),
  ];
}
