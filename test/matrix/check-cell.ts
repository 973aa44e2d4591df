import { expectedRecord } from "./differences.js";
import { KEPT_OUT, REPLAYED } from "./rivals.js";

/** Holds what `runCell` saw to the rule. The checks are soft, so that a cell shows all that it got wrong. */
export function checkCell(expect, cell, seen) {
  const { calls, shape, isRefused } = cell;
  for (const [depth, { name }] of calls.entries()) {
    const { isRecorded, reason } = expectedRecord(cell, depth);
    const duplicate = seen.duplicates[depth];
    const recording = `${name} ${isRecorded ? "records" : "does not record"} the work: ${reason}`;
    const hasEndedEarly = name === "transaction" && shape.outlasts && !isRefused;
    if (!hasEndedEarly)
      expect.soft(seen.rivals[depth], `nothing overlaps the work of ${name}`).toBe(KEPT_OUT);
    expect.soft(duplicate === REPLAYED, recording).toBe(isRecorded);
    expect.soft(duplicate, `nothing of ${name} stays held`).not.toBe(KEPT_OUT);
  }

  expect.soft(seen.got, "what the caller gets").toBe(isRefused ? "InvalidArgumentError" : shape.gives);
  if (shape.failsInBackground) {
    expect.soft(seen.reported, "onEvent hears of the failure once").toEqual(["BackgroundWorkError"]);
  }
  // An HTTP guard inside the refusal reads on, so the cancel does not reach the source.
  if (isRefused && shape.outlasts && !calls.at(-1).isHttp) {
    expect.soft(seen.wasCancelled, "refused output is cancelled").toBe(true);
  }
}
