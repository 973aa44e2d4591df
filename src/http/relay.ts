import { isOnWorkers } from "../core/platform.js";
import { Pump, sizeOf } from "../lease/pump.js";
import { deferred } from "../util/time.js";
import { MOST_VALUE_BYTES } from "../util/values.js";
import { bytesOf, joined } from "./chunks.js";

/**
 * Passes a body on as it is produced, and reads on without the client for as long as a copy can be kept. `copy` gives
 * nothing if the body was too large or was given up, and rejects if the source fails.
 */
export function relay(
  { body, headers }: Response & { body: ReadableStream },
  leaseSignal: AbortSignal,
  recorded: Promise<unknown>,
): { stream: ReadableStream; copy: Promise<Uint8Array | undefined> } {
  const declaredBytes = Number(headers.get("content-length"));
  const pump = new Pump(body, { declaredBytes, onCancel: giveUpIfUnwanted, onIdle: giveUpIfUnwanted });
  const givenUp = deferred<undefined>();
  let kept: Uint8Array[] | undefined = [];
  let bytes = 0;

  function keep(given: unknown): Uint8Array {
    const chunk = bytesOf(given as Uint8Array | string);
    bytes += sizeOf(chunk);
    if (bytes > MOST_VALUE_BYTES) kept = undefined;
    kept?.push(chunk);
    giveUpIfUnwanted();
    return chunk;
  }

  /** Giving up the copy ends the claim. The source goes on for a client that has not cancelled. */
  function giveUpIfUnwanted(): void {
    const isOutOfTime = (pump.isIdle && isOnWorkers()) || (pump.isCancelled && leaseSignal.aborted);
    if (isOutOfTime) kept = undefined;
    if (kept || !(pump.isIdle || pump.isCancelled)) return;
    givenUp.resolve(undefined);
    if (pump.isCancelled) pump.stop();
  }

  leaseSignal.addEventListener("abort", giveUpIfUnwanted);
  const filled = pump.fill(keep);
  // The client sees the end only after the record, so that its next request finds that record.
  pump.endAfter(filled.finally(() => recorded));
  const copy = Promise.race([filled.then(() => kept && joined(kept)), givenUp.promise]);
  return { stream: pump.stream, copy };
}
