/** The burst under other polling policies, with the same queue: only the line that picks the sleep differs. */
import type { DistantRedis } from "../../tooling/distant-redis.js";
import { patching } from "../../tooling/patched-client.js";
import { afterOneLongHold, callersOf, type HoldTime, medianCrowd, runCrowd, USUAL_HOLDS } from "../crowd.js";
import { edgelockWith } from "../libraries.js";
import { type Row, row } from "../report.js";

const CHOICE =
  "local sleep = math.min(longest_sleep(turns, poll, cap, room_at), math.max(this_turn, all_turns))";

const sleeping = (ms: string): string => `beat.echo = 0 local sleep = ${ms}`;

const POLICIES = {
  "The learnt pace (in use)": CHOICE,
  "At once, every round trip": sleeping("0"),
  "Every 100 ms": sleeping("100"),
  "Exponential backoff with jitter, 20 ms to 1 s": sleeping(
    "math.min(1000, 10 * 2 ^ poll.count) * (1 - poll.jitter / 2)",
  ),
  "Half of the expected wait": sleeping("math.max(0, turns * beat.turn - held) / 2"),
  "The whole expected wait": sleeping("math.max(0, turns * beat.turn - held)"),
};

export async function policies(db: DistantRedis): Promise<Row[]> {
  const rows: Row[] = [];
  for (const [policy, choice] of Object.entries(POLICIES)) {
    const library = edgelockWith({ wait: "2min" }, patching("lock/acquire", CHOICE, choice));
    const burst = (holdTime: HoldTime) =>
      medianCrowd(3, (seed) => runCrowd(db, library, callersOf(100, holdTime, 0, seed), 20));
    const [steady, stalled] = [await burst(USUAL_HOLDS), await burst(afterOneLongHold)];
    rows.push(
      row(policy, {
        "Requests a lock": steady.requestsPerLock,
        Drain: steady.drainOverLimit,
        "Requests a lock, if the first hold takes 2 s": stalled.requestsPerLock,
      }),
    );
  }
  return rows;
}
