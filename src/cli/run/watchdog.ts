/**
 * A process of its own, so that a command cannot outlive its lease even if `edgelock run` is killed or frozen.
 * Each line of its input is a process group, the lease's deadline and the time that a stop may take.
 */
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { isGroupAlive, machineMs, signalGroup } from "./group.js";

let [group, deadline, graceMs] = [0, 0, 0];
let timer: NodeJS.Timeout | undefined;

for await (const line of createInterface(process.stdin)) {
  [group = 0, deadline = 0, graceMs = 0] = line.split(" ").map(Number);
  clearTimeout(timer);
  timer = setTimeout(() => signalGroup(group, "SIGKILL"), Math.max(1, deadline - machineMs()));
}

// Its input has ended, so nobody renews the lease any more.
clearTimeout(timer);
if (group > 0 && signalGroup(group, "SIGTERM")) {
  const killAt = Math.min(deadline, machineMs() + graceMs);
  while (machineMs() < killAt && isGroupAlive(group)) await sleep(20);
  signalGroup(group, "SIGKILL");
}
