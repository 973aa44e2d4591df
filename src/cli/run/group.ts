/** A command and all that it starts are one process group, whose id is the command's own. */
import { readdirSync, readFileSync } from "node:fs";
import { constants } from "node:os";

export const statusAfter = (signal: NodeJS.Signals): number => 128 + constants.signals[signal];

/** Milliseconds on a clock that every process of this machine shares, and nobody can set. */
export const machineMs = (): number => Number(process.hrtime.bigint() / 1_000_000n);

/** Says whether the group exists. */
export function signalGroup(group: number, signal: NodeJS.Signals | 0): boolean {
  try {
    return process.kill(-group, signal);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code !== "ESRCH";
  }
}

function isLiveMember(group: number, pid: string): boolean {
  try {
    const stat = readFileSync(`/proc/${pid}/stat`, "utf8");
    const [state, , itsGroup] = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
    return Number(itsGroup) === group && state !== "Z";
  } catch {
    // It has ended since it was listed.
    return false;
  }
}

/** In a container with no init, orphans that have ended stay in their group for ever, so Linux is asked further. */
export const isGroupAlive = (group: number): boolean =>
  signalGroup(group, 0) &&
  (process.platform !== "linux" ||
    readdirSync("/proc").some((pid) => /^\d+$/.test(pid) && isLiveMember(group, pid)));
