/** A client process: lanes that each run one workload after another, until the process is killed. */
import { setTimeout as sleep } from "node:timers/promises";
import * as edgelock from "../../src/index.js";
import * as objects from "../../src/objects/index.js";
import { reportAbsences } from "./absences.js";
import { Caller, type Release, type Workload } from "./caller.js";
import { listen, tell, usualRoundTripMs } from "./channel.js";
import { GUARD_WORKLOADS } from "./guard-workloads.js";
import { trueTime } from "./history.js";
import { LOCK_WORKLOADS, RENEWED_WORKLOADS } from "./lock-workloads.js";
import { type ClientOrder, NAMES } from "./order.js";
import { reportWaits } from "./witness.js";

const LANES = 30;
const CROWD = 40;
const EASY_ROUND_TRIP_MS = 25;
const order: ClientOrder = JSON.parse(process.argv[2] ?? "");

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
  if (!dist) return { ...edgelock, ...objects };
  return { ...(await import(`${dist}/index.js`)), ...(await import(`${dist}/objects/index.js`)) };
}

const caller = new Caller(order, await loadRelease(order.previousRelease));

async function runLane(workloads: Workload[]): Promise<void> {
  const choices = workloads.flatMap((workload) => Array<Workload>(workload.weight).fill(workload));
  while (process.connected) {
    await caller.oneOf(choices).run(caller).catch(caller.tolerate);
    // On a slow machine the lanes ease off, or every request would time out.
    const excessMs = usualRoundTripMs() - EASY_ROUND_TRIP_MS;
    if (excessMs > 0) await sleep(Math.min(1000, 20 * excessMs) * caller.random());
  }
}

/** Each on a client of its own, so that they queue in Redis. */
function joinCrowd(): void {
  for (let count = 0; count < CROWD; count++) {
    const section = { kind: "crowd", locks: caller.locksWith({}) };
    caller.section(caller.oneOf(NAMES.crowded), section).catch(caller.tolerate);
  }
}

listen(joinCrowd);
reportAbsences(tell);
reportWaits();
await Promise.all([
  // The planted second loader needs loads that overlap, which are rare among all the rest.
  ...Array.from({ length: LANES }, () =>
    runLane(order.plant === "second loader" ? GUARD_WORKLOADS : [...LOCK_WORKLOADS, ...GUARD_WORKLOADS]),
  ),
  // These shorten the default lease, which they can reach only in this release.
  ...(order.previousRelease ? [] : RENEWED_WORKLOADS.map((workload) => runLane([workload]))),
]);
