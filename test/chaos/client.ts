/** A client process: lanes that each run one workload after another, until the process is killed. */
import { setTimeout as sleep } from "node:timers/promises";
import * as http from "../../src/http/index.js";
import * as edgelock from "../../src/index.js";
import * as objects from "../../src/objects/index.js";
import { reportAbsences } from "./absences.js";
import { Caller, type Release, type Workload } from "./caller.js";
import { connect, connectOverHttp, listen, tell, usualRoundTripMs } from "./channel.js";
import { GUARD_WORKLOADS, ONCE } from "./guard-workloads.js";
import { trueTime } from "./history.js";
import {
  LOCK_WORKLOADS,
  MULTI_LOCK,
  ON_QUORUM,
  OVERSTAY,
  QUORUM_HAND_OFF,
  RENEWED_WORKLOADS,
} from "./lock-workloads.js";
import { MARKET_WORKLOADS } from "./market-workloads.js";
import { AUDIT, HOT_TRANSFER, SALE, TRANSFER } from "./money-workloads.js";
import { type ClientOrder, NAMES, type Plant, QUORUM, SINGLE } from "./order.js";
import { WEBHOOK } from "./webhook-workload.js";
import { reportWaits } from "./witness.js";

const EASY_ROUND_TRIP_MS = 25;
const LONGEST_EASE_MS = 4000;
const order: ClientOrder = JSON.parse(process.argv[2] ?? "");
// A request over HTTP or TCP costs several times the CPU.
const [LANES, HOT_LANES, CROWD] = order.way === "pipe" ? [30, 10, 40] : [6, 6, 8];

// Every lease ends with an error as its signal's reason, and deep traces for those are costly.
Error.stackTraceLimit = 2;

if (order.clock === "frozen") {
  const [date, elapsed] = [Date.now(), performance.now()];
  Date.now = () => date;
  performance.now = () => elapsed;
} else if (order.clock !== "true") {
  // A minute off, and drifting by half of what the library allows for.
  const sign = order.clock === "ahead" ? 1 : -1;
  const { now } = Date;
  Date.now = () => now() + sign * 60_000;
  performance.now = () => trueTime() * (1 + sign * 0.005) + sign * 60_000;
}

async function loadRelease(dist: string | undefined): Promise<Release> {
  if (!dist) return { ...edgelock, ...http, ...objects };
  const entries = ["index", "http/index", "objects/index"].map((entry) => import(`${dist}/${entry}.js`));
  return Object.assign({}, ...(await Promise.all(entries)));
}

async function connectAll({ bridges, relays, library, sendsSingly }: ClientOrder) {
  if (bridges) return connectOverHttp(bridges);
  if (relays && library) return (await import("./sockets.js")).connectOverTcp(relays, library);
  return [SINGLE, ...QUORUM].map((node) => connect(node, sendsSingly));
}

const caller = new Caller(order, await loadRelease(order.previousRelease), await connectAll(order));

async function runLane(workloads: Workload[]): Promise<void> {
  const choices = workloads.flatMap((workload) => Array<Workload>(workload.weight).fill(workload));
  let pauseMs = 0;
  while (process.connected) {
    const { misses } = caller;
    await caller.oneOf(choices).run(caller).catch(caller.tolerate);
    // On a slow machine the lanes ease off, or every request would time out.
    pauseMs = caller.misses > misses ? 3 * pauseMs + 20 : 0;
    const easeMs = Math.max(pauseMs, 20 * (usualRoundTripMs() - EASY_ROUND_TRIP_MS));
    if (easeMs > 0) await sleep(Math.min(LONGEST_EASE_MS, easeMs) * caller.random());
  }
}

/** Each on a client of its own, so that they queue in Redis. */
function joinCrowd(): void {
  for (let count = 0; count < CROWD; count++) {
    const section = { kind: "crowd", locks: caller.locksWith({}) };
    caller.section(caller.oneOf(NAMES.crowded), section).catch(caller.tolerate);
  }
}

/** What these faults spoil would be rare among all the rest. */
const FOCUS: Partial<Record<Plant, Workload[]>> = {
  "release by anyone": [OVERSTAY],
  "second loader": GUARD_WORKLOADS,
  "torn write": [TRANSFER, AUDIT],
  "double credit": [TRANSFER],
  "failed member's writes": [HOT_TRANSFER, AUDIT],
  oversale: [SALE, ...MARKET_WORKLOADS],
  "half-sold cart": MARKET_WORKLOADS,
  "skipped step": [WEBHOOK],
};

function lanes(): Workload[][] {
  const alike = (count: number, workloads: Workload[]): Workload[][] => Array(count).fill(workloads);
  const focus = order.plant && FOCUS[order.plant];
  if (focus) return alike(LANES, focus);
  // Each kind of wait has lanes of its own, or every lane would soon be stuck on a lock.
  if (order.plant === "stall") return [LOCK_WORKLOADS, [ON_QUORUM], [ONCE]].flatMap((each) => alike(8, each));
  const mixed = [...LOCK_WORKLOADS, ...GUARD_WORKLOADS, SALE, WEBHOOK];
  // The previous release lacks the markets' calls, and on a cluster it has other keys for a name with a tag.
  const usesTags = !(order.previousRelease && order.way === "cluster");
  if (usesTags) mixed.push(MULTI_LOCK, AUDIT, TRANSFER);
  if (!order.previousRelease) mixed.push(...MARKET_WORKLOADS);
  const slow = order.failsOver ? RENEWED_WORKLOADS : [...RENEWED_WORKLOADS, QUORUM_HAND_OFF, QUORUM_HAND_OFF];
  const hot = usesTags ? alike(order.previousRelease ? 1 : HOT_LANES, [HOT_TRANSFER]) : [];
  return [...alike(LANES, mixed), ...hot, ...slow.map((workload) => [workload])];
}

listen(joinCrowd);
reportAbsences(tell);
reportWaits();
await Promise.all(lanes().map(runLane));
