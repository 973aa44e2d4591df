/** A webhook's `verify` accepts a delivery only by saying so. Every other result keeps the handler from running. */
import { type LockError, RequestRefusedError } from "../core/errors.js";
import { isControlFlow } from "../core/platform.js";
import { problem, unavailable } from "../core/problem.js";
import { ignore } from "../util/time.js";
import { type Awaitable, isOutage } from "./guarded-response.js";

export type Falsy = false | null | undefined;

interface Accepted<Event> {
  event: Awaitable<Event | Falsy>;
  /** Keeps out a bare event that has an `event` among its fields, as Slack's does. */
  [onlyEventIsAllowed: string]: NoInfer<Awaitable<Event | Falsy>>;
}

/** What `verify` may return. With `true`, the event is `true` too. */
export type Verification<Event> =
  Accepted<Event> | NoInfer<true extends Event ? true : never> | Falsy | Response;

type Report = (error: LockError) => void;

const GAVE_NOTHING =
  "gave undefined, which refuses the delivery. If your library returns nothing for a good one, as Svix's does, " +
  "call it and then write `return { event: JSON.parse(body) }`.";

const GAVE_SOMETHING_ELSE =
  "`verify` gave neither true nor an object whose only field is `event`, so the handler did not run and the answer " +
  "was 500. For a good delivery write `return { event }`, and for a forgery return false or throw.";

function unauthorized(report: Report, cause?: string): Response {
  if (cause) report(new RequestRefusedError(`\`verify\` ${cause}`));
  return problem("unauthorized", "The signature could not be verified.");
}

/** Libraries that load keys often wrap the failure in an error of their own. */
function outageIn(thrown: unknown, depth = 5): LockError | undefined {
  if (isOutage(thrown)) return thrown;
  return depth > 0 ? outageIn(Object(thrown).cause, depth - 1) : undefined;
}

function answerToThrow(thrown: unknown, report: Report): Response {
  if (isControlFlow(thrown)) throw thrown;
  const outage = outageIn(thrown);
  // A secret that is not set looks just like a forgery. Only the message is reported, as the error may hold the body.
  if (!outage) return unauthorized(report, `threw: ${String(Object(thrown).message).slice(0, 200)}`);
  report(outage);
  return unavailable();
}

/** The mistake is the program's, so the answer is one that makes the sender retry. */
function answerToMistake(result: object, report: Report): Response {
  // A rejection that nobody awaits would end a Node.js process.
  Promise.resolve(Object(result).event).catch(ignore);
  report(new RequestRefusedError(GAVE_SOMETHING_ELSE));
  return problem("internal", "The delivery could not be handled.");
}

function hasOnlyEvent(result: unknown): boolean {
  const [field, another] = typeof result === "object" ? Object.keys(Object(result)) : [];
  return field === "event" && another === undefined;
}

/** Resolves to the event, or to the answer that the sender gets in place of the handler's. */
export async function verified<Event>(
  verify: () => Awaitable<Verification<Event>>,
  report: Report,
): Promise<{ event: Event } | Response> {
  let event: unknown;
  try {
    const result: unknown = await verify();
    if (result instanceof Response) return result;
    if (result == null || typeof result === "boolean") event = result;
    else if (hasOnlyEvent(result)) event = await (result as Accepted<Event>).event;
    else return answerToMistake(result, report);
  } catch (thrown) {
    return answerToThrow(thrown, report);
  }
  if (event) return { event: event as Event };
  return unauthorized(report, event === undefined ? GAVE_NOTHING : undefined);
}
