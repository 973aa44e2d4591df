import { LeaseLostError } from "../core/errors.js";
import { isOnWorkers } from "../core/platform.js";
import { SPACES } from "../core/spaces.js";
import type { CoveredWork, Failure } from "./covered-work.js";
import { outcomeOf } from "./ending.js";
import { Output } from "./output.js";
import { Pump } from "./pump.js";

/** Passes a stream on, and keeps the lease until it ends. */
export function coveredStream(source: ReadableStream, covered: CoveredWork): ReadableStream {
  const pump = new Pump(source, {
    setBusy: (isBusy) => output.setBusy(isBusy),
    async onCancel(reason) {
      const cleanUp = covered.enter(() => pump.stop(reason));
      // A cancel that comes from an outer call's lost lease is a failure, and must not be recorded as a reader leaving.
      await closeEarly(reason instanceof LeaseLostError ? { error: reason } : undefined, cleanUp);
    },
    onIdle() {
      // When Workers end an invocation, a lock merely runs out, but a guard would be left without its record.
      const needsRecord = isOnWorkers() && covered.active.hold.space !== SPACES.lock;
      if (needsRecord && !pump.isWanted && !output.isClosing) cut(new LeaseLostError("lapsed"));
    },
  });
  const output = new Output(covered, cut);

  /** The request behind a stream that its reader ignores has still been made, so cutting that stream is no failure. */
  function cut(error: unknown): void {
    const failure = pump.isWanted && !output.isNeglected ? { error } : undefined;
    covered.enter(() => pump.stop(failure?.error, { error }));
    closeEarly(failure);
  }

  function closeEarly(failure: Failure | undefined, cleanUp?: Promise<void>): Promise<unknown> {
    const wasClosing = output.isClosing;
    const closed = output.close(failure, cleanUp);
    if (!wasClosing) covered.cancel();
    return closed;
  }

  /** The reader sees the end only once the lock is released, so that it can take the lock at once. */
  async function passOn(): Promise<void> {
    const [result] = await Promise.allSettled([pump.fill()]);
    outcomeOf(
      result,
      await output.close(result.status === "rejected" ? { error: result.reason } : undefined),
    );
  }

  pump.endAfter(covered.enter(passOn));
  return pump.stream;
}
