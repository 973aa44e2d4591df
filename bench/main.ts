/** `npm run bench [suite...]`. Prints one Markdown table a suite, for docs/performance.md. */

import { cpus } from "node:os";
import { type DistantRedis, startDistantRedis } from "../tooling/distant-redis.js";
import { type Row, toMarkdown } from "./report.js";
import { bloom } from "./suites/bloom.js";
import { chart } from "./suites/chart.js";
import { costs } from "./suites/costs.js";
import { cpu } from "./suites/cpu.js";
import { crowds } from "./suites/crowds.js";
import { guards } from "./suites/guards.js";
import { hot } from "./suites/hot.js";
import { kinds } from "./suites/kinds.js";
import { liveness } from "./suites/liveness.js";
import { lua } from "./suites/lua.js";
import { peers } from "./suites/peers.js";
import { policies } from "./suites/policies.js";
import { progress } from "./suites/progress.js";
import { readers } from "./suites/readers.js";
import { sale } from "./suites/sale.js";
import { scale } from "./suites/scale.js";
import { shared } from "./suites/shared.js";
import { size } from "./suites/size.js";
import { tcp } from "./suites/tcp.js";

const SUITES: Record<string, (db: DistantRedis) => Promise<Row[]>> = {
  shared: async (db) => [...(await shared(db)), ...(await hot(db))],
  hot,
  sale,
  peers,
  kinds,
  guards,
  crowds,
  progress,
  liveness,
  readers,
  policies,
  scale,
  tcp,
  costs,
  cpu,
  lua,
  bloom,
  size,
  chart,
};
const DEFAULT_SUITES = ["shared", "sale", "peers", "kinds", "guards"];

const chosen = process.argv.length > 2 ? process.argv.slice(2) : DEFAULT_SUITES;
const unknown = chosen.find((name) => !(name in SUITES));
if (unknown)
  throw new Error(`There is no suite "${unknown}". The suites are: ${Object.keys(SUITES).join(", ")}.`);

const db = await startDistantRedis();
try {
  const version = /redis_version:(\S+)/.exec(String(await db.command("INFO", "server")))?.[1];
  console.log(`${cpus().length} cores of ${cpus()[0]?.model}, Node.js ${process.version}, Redis ${version}`);
  // Warms up the JIT on both sides, which the first library would otherwise pay for.
  await Promise.all(Array.from({ length: 1000 }, () => db.client().ping()));
  for (const name of chosen) {
    console.log(`\n## ${name} (measured round trip: ${(await db.setRoundTrip(20)).toFixed(1)} ms)\n`);
    console.log(toMarkdown((await SUITES[name]?.(db)) ?? []));
  }
} finally {
  db.close();
}
// Callers that died on purpose still have timers running.
process.exit();
