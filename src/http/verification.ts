/** What a webhook's `verify` meant by its result, or by its throw. */
import { type LockError, RequestRefusedError } from "../core/errors.js";
import { isControlFlow } from "../core/platform.js";
import { problem, unavailable } from "../core/problem.js";
import { type Awaitable, isOutage } from "./guarded-response.js";
import { isTakenFrom, likelyVerdictIn, plainVerdictIn } from "./verdicts.js";

export type Falsy = false | null | undefined;

type Report = (error: LockError) => void;

export interface Verified<Event> {
  event: Event;
  /** Set if it may be a refusal after all. It then counts as an event only if its id is in it. */
  doubt?: string | undefined;
}

const GAVE_NOTHING =
  "gave undefined, which refuses the delivery. If your library returns nothing for a good one, as Svix's does, " +
  "return the parsed body after calling it.";

function unauthorized(report: Report, cause?: string): Response {
  if (cause) report(new RequestRefusedError(`\`verify\` ${cause}`));
  return problem("unauthorized", "The signature could not be verified.");
}

export const refuseVerdict = (report: Report, verdict: string): Response =>
  unauthorized(
    report,
    `gave ${verdict}, which looks like a verdict and refuses the delivery. Check your library's answer in ` +
      "`verify`, and for a good delivery return true or { event }.",
  );

/** Libraries that load keys often wrap the failure in an error of their own. */
function outageIn(thrown: unknown, depth = 5): LockError | undefined {
  if (isOutage(thrown)) return thrown;
  return depth > 0 ? outageIn(Object(thrown).cause, depth - 1) : undefined;
}

/** Resolves to the event, or to the answer that the sender gets in place of the handler's. */
export async function verified<Event>(
  verify: () => Awaitable<Event | Falsy>,
  rawBody: string,
  report: Report,
): Promise<Verified<Event> | Response> {
  const refuse = (cause?: string): Response => unauthorized(report, cause);
  let event: Event | Falsy;
  try {
    event = await verify();
  } catch (thrown) {
    if (isControlFlow(thrown)) throw thrown;
    const outage = outageIn(thrown);
    // A secret that is not set looks just like a forgery. Only the message goes on: the error may hold the body.
    if (!outage) return refuse(`threw: ${String(Object(thrown).message).slice(0, 200)}`);
    report(outage);
    return unavailable();
  }
  if (event === undefined) return refuse(GAVE_NOTHING);
  if (!event) return refuse();
  if (event instanceof Response) return event;
  if (event instanceof Error) return refuse(`returned an error: ${event.message.slice(0, 200)}`);
  const verdict = plainVerdictIn(event);
  if (verdict) return refuseVerdict(report, verdict);
  const doubt = likelyVerdictIn(event);
  return doubt && !isTakenFrom(rawBody, event) ? refuseVerdict(report, doubt) : { event, doubt };
}
