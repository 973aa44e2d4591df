import { hostname } from "node:os";
import { basename } from "node:path";
import { timerHeartbeat } from "../../heartbeat/timer.js";
import type { Lease } from "../../lease/types.js";
import { readDuration, refuse } from "../../util/input.js";
import type { Input } from "../arguments.js";
import { connect } from "../connection.js";
import { EXIT, Failure } from "../failure.js";
import { tell } from "../output.js";
import { onStop } from "../signals.js";
import { statusAfter } from "./group.js";
import { Job } from "./job.js";
import { supervise } from "./supervise.js";

const MOST_GRACE_MS = 5000;

/** A bare number is seconds to `flock` and milliseconds to the SDK, so here it is neither. */
function readTime(option: string, text: string, range: [string, string]): number {
  if (Number(text) > 0) refuse(option, `a duration with a unit, such as "${Number(text)}s"`, text);
  return readDuration(option, text, range);
}

/** The label leaves out the program's arguments, since they may hold secrets. */
const labelFor = ([program = ""]: string[]): string =>
  `${basename(program).slice(0, 40)} on ${hostname().slice(0, 64)}, pid ${process.pid}`;

export async function run({ subject: name, options, program }: Input): Promise<number> {
  if (process.platform === "win32") {
    throw new Failure(
      EXIT.usage,
      "run needs process groups to stop a command. On Windows, use it under WSL.",
    );
  }
  const wait = readTime("--wait", options.wait ?? "10s", ["0", "1h"]);
  const maxHold = readTime("--max-hold", options["max-hold"] ?? "24h", ["1s", "24h"]);
  const ttl = Math.min(maxHold, readTime("--ttl", options.ttl ?? "30s", ["1s", "24h"]));
  const graceMs = Math.min(MOST_GRACE_MS, ttl / 4);
  const { locks } = await connect(options);
  const interruption = new AbortController();
  const { signal } = interruption;
  let job: Job | undefined;

  onStop((received) => {
    interruption.abort(
      new Failure(statusAfter(received), `Stopped by ${received} before the command began.`),
    );
    job?.signal(received);
  });
  process.on("SIGWINCH", () => job?.signal("SIGWINCH"));
  process.on("SIGTSTP", () => tell("A suspended command would lose its lock. Ctrl+C stops it."));

  async function work(lease: Lease): Promise<number> {
    signal.throwIfAborted();
    lease.signal.throwIfAborted();
    job = new Job();
    try {
      await job.start(program, lease, graceMs);
      return await supervise(job, lease, { graceMs, interrupted: signal });
    } finally {
      job.close();
      job = undefined;
    }
  }

  const { label = labelFor(program) } = options;
  return locks.withLock(name, work, { wait, ttl, maxHold, label, signal, heartbeat: timerHeartbeat() });
}
