/**
 * The CPU of every call, beside a bare client that makes as many requests and parses the same input. It needs Linux.
 * `ONLY=<pattern>` picks rows by name, and measures them for longer.
 */
import { startBridge } from "../../src/testing/bridge.js";
import { acceptingKeyLockingFlag } from "../../src/testing/engine.js";
import { startRedisServer } from "../../tooling/redis-server.js";
import { loadScripts } from "../../tooling/scripts.js";
import { bodyNamed } from "../cpu/bodies.js";
import { bundleAll } from "../cpu/bundles.js";
import { BARE_API } from "../cpu/calls/api-steps.js";
import { DATA } from "../cpu/calls/data.js";
import { AWKWARD_BODIES, GUARDS } from "../cpu/calls/guards.js";
import { LOCKS } from "../cpu/calls/locks.js";
import { STREAMS } from "../cpu/calls/streams.js";
import { coldMs, type Side, warmIsolate, warmMs } from "../cpu/compare.js";
import { type Host, startNode, startWorkerd } from "../cpu/hosts.js";
import { type Workloads, workloadOf } from "../cpu/serve.js";
import { type Row, row } from "../report.js";

const { ONLY = "" } = process.env;
const ROUNDS = ONLY ? { warm: 40, cold: 11 } : { warm: 8, cold: 3 };
const BESIDE_PREVIOUS = ["withLock", "onceEach, 100 keys"];
/** workerd keeps every isolate, so it is started afresh after so many rows. */
const ROWS_A_HOST = ONLY ? 2 : 8;

interface Subject {
  name: string;
  /** The bare side is the SDK's bundle, which starts soonest. */
  bundle: string;
  body: string | undefined;
}

const subjectsIn = (workloads: Workloads, bundle = "sdk"): Subject[] =>
  Object.entries(workloads)
    .filter(([name]) => new RegExp(ONLY).test(name))
    .map(([name, workload]) => ({ name, bundle, body: workloadOf(workload).body }));

function figuresOf(state: string, [own = 0, bare = 0, previous]: number[]): Row["figures"] {
  const overPrevious = previous && { [`${state}, over the previous release`]: own / previous };
  return { [`${state}, ms`]: own, [`${state}, over bare`]: own / bare, ...overPrevious };
}

async function sidesOf(host: Host, { name, bundle, body }: Subject, sent: () => number): Promise<Side[]> {
  const own = { bundle, order: { workload: name }, body: bodyNamed(body) };
  await host.cpuMs(warmIsolate(own), own.order, own.body);
  const before = sent();
  await host.cpuMs(warmIsolate(own), own.order, own.body);
  const bare = { ...own, bundle: "sdk", order: { workload: name, bareRequests: sent() - before } };
  return BESIDE_PREVIOUS.includes(name) ? [own, bare, { ...own, bundle: "previous" }] : [own, bare];
}

async function memoryOf(host: Host, { name, body }: Subject): Promise<Row["figures"]> {
  const send = (blob?: Blob): Promise<number> => host.cpuMs("/sdk/warm", { workload: name }, blob);
  for (let round = 0; round < 6; round++) await send(bodyNamed(body, 0.01));
  const whole = bodyNamed(body);
  let ms = 0;
  const bytes = await host.peakBytes(async () => {
    ms = await send(whole);
  });
  return { "Warm, ms": ms, "Peak memory, over the body": bytes / Number(whole?.size) };
}

export async function cpu(): Promise<Row[]> {
  const redis = await startRedisServer();
  const engine = acceptingKeyLockingFlag(redis.engine);
  await loadScripts(engine);
  let requests = 0;
  const { url, token } = await startBridge(engine, (_, forward) => {
    requests++;
    return forward();
  });
  const variables = { UPSTASH_REDIS_REST_URL: url, UPSTASH_REDIS_REST_TOKEN: token };
  const bundles = await bundleAll();
  const workerd = (): Promise<Host> => startWorkerd(bundles, variables);
  const node = (): Promise<Host> => startNode(variables);
  const rows: Row[] = [];

  async function measure(
    start: () => Promise<Host>,
    subjects: Subject[],
    perHost: number,
    figures: (host: Host, subject: Subject) => Promise<Row["figures"]>,
  ): Promise<void> {
    for (let first = 0; first < subjects.length; first += perHost) {
      const host = await start();
      try {
        for (const subject of subjects.slice(first, first + perHost))
          rows.push(row(subject.name + (start === node ? ", on Node.js" : ""), await figures(host, subject)));
      } finally {
        await host.close();
      }
    }
  }

  const inWorkerd = [
    ...subjectsIn({ ...LOCKS, ...DATA, ...STREAMS, ...GUARDS }),
    ...subjectsIn(BARE_API, "api"),
  ];
  await measure(workerd, inWorkerd, ROWS_A_HOST, async (host, subject) => {
    const sides = await sidesOf(host, subject, () => requests);
    const warm = figuresOf("Warm", await warmMs(host, sides, ROUNDS.warm));
    return { ...warm, ...figuresOf("Cold", await coldMs(host, sides, ROUNDS.cold)) };
  });
  await measure(node, subjectsIn(STREAMS), Infinity, async (host, subject) =>
    figuresOf("Warm", await warmMs(host, await sidesOf(host, subject, () => requests), ROUNDS.warm)),
  );
  for (const start of [workerd, node]) await measure(start, subjectsIn(AWKWARD_BODIES), 1, memoryOf);
  await redis.close();
  return rows;
}
