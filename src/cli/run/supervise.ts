import type { Lease } from "../../lease/types.js";
import { now, sleep } from "../../util/time.js";
import { EXIT, Failure } from "../failure.js";
import { tell } from "../output.js";
import type { Job } from "./job.js";

const TICK_MS = 50;
const QUIET_MS = 1000;

export interface Terms {
  /** How long the job has between SIGTERM and SIGKILL. */
  graceMs: number;
  /** Aborts when someone has asked this process to stop. */
  interrupted: AbortSignal;
}

async function stop(job: Job, graceMs: number): Promise<void> {
  job.allow(graceMs, graceMs);
  job.signal("SIGTERM");
  for (const killAt = now() + graceMs; job.isRunning && now() < killAt; ) {
    await sleep(Math.min(TICK_MS, killAt - now()));
  }
  job.signal("SIGKILL");
  // A process of another user, as under sudo, cannot be killed from here, and so may never end.
  for (const giveUpAt = now() + QUIET_MS; job.isRunning && now() < giveUpAt; ) await sleep(TICK_MS);
  if (job.isRunning) tell("Some of the command's processes could not be stopped.");
}

async function stopForLoss(job: Job, lease: Lease, graceMs: number): Promise<never> {
  const { reason } = lease.signal;
  const cause =
    reason?.message ?? "The lease was about to run out: Redis did not renew it, or --max-hold had come.";
  await stop(job, reason?.reason === "forced" ? graceMs : Math.max(0, lease.remainingMs() - TICK_MS));
  throw new Failure(EXIT.lost, `${cause} The command was stopped.`);
}

/** Waits for the job to end, and gives its status. It stops the job early enough to be gone when the lease is. */
export async function supervise(job: Job, lease: Lease, { graceMs, interrupted }: Terms): Promise<number> {
  let ticksSinceExit = 0;
  while (job.isRunning) {
    if (lease.remainingMs() <= graceMs) return stopForLoss(job, lease, graceMs);
    job.allow(lease.remainingMs(), graceMs);
    if (job.status !== undefined && interrupted.aborted) {
      // A shell's background jobs ignore SIGINT, and would keep the lock.
      await stop(job, graceMs);
      break;
    }
    if (job.status !== undefined && ++ticksSinceExit === QUIET_MS / TICK_MS) {
      tell("The command has ended. The lock is held until the processes that it left running do too.");
    }
    await sleep(TICK_MS);
  }
  return job.status ?? EXIT.unexpected;
}
