/** A handler may answer through `res`, as Express's do, in place of returning a `Response`. */
import type { ServerResponse } from "node:http";
import { RECORD_PATIENCE_MS } from "../http/first-run.js";
import type { Handler } from "../http/handler-result.js";
import { isResponse } from "../util/bodies.js";
import { ignore, within } from "../util/time.js";
import { untilClosed } from "./response.js";
import { copyResponse } from "./response-copy.js";

interface Answering {
  res: ServerResponse;
  /** Resolves once the guards are done with the answer. */
  recorded: Promise<void>;
  report(error: unknown): void;
}

/** A handler that takes `res` and returns nothing may still answer from a callback. */
export const answersThrough = (
  res: ServerResponse,
  handler: Handler,
  args: unknown[],
  result: unknown,
): boolean =>
  !isResponse(result) &&
  (res.headersSent ||
    result === res ||
    (result === undefined && args.slice(0, handler.length).includes(res)));

/** Gives what the handler returns, or else a copy of what it writes. */
export async function callCopying(
  handler: Handler,
  args: unknown[],
  { res, recorded, report }: Answering,
): Promise<unknown> {
  // The client sees the end only after the record, so that its next request finds that record.
  const copy = copyResponse(res, () => within(recorded, RECORD_PATIENCE_MS, ignore));
  const running = (async () => handler(...(args as never[])))();
  // A handler that streams may be waiting for the end of its stream, so its first write stands for its return.
  const result = await Promise.race([copy.streaming, running]).catch((error) => {
    // An answer that is whole stands, whatever is thrown after it.
    if (copy.sent) return;
    copy.stop();
    throw error;
  });
  if (!answersThrough(res, handler, args, result)) {
    copy.stop();
    return result;
  }
  await copy.begun;
  running.then(
    // A pipe never ends a response whose client has left.
    () => untilClosed(res).then(() => copy.stop(new Error("The client left before the end of the answer."))),
    async (error) => {
      copy.stop(error);
      await copy.sent;
      report(error);
    },
  );
  return copy.response();
}
