import { InvalidArgumentError } from "../core/errors.js";

function adviceFor(given: Record<string, Record<string, unknown> | undefined>): string {
  if (given.rawHeaders)
    return "For a (req, res) function, wrap the guard in `nodeHandler` from edgelock/node.";
  if (given.req?.raw) return "On Hono, use the middleware in edgelock/hono.";
  if (given.__is_event__ || given.runtime) return "On Nitro, wrap the guard in h3's `fromWebHandler`.";
  if (given.request) return "Pass the event's own, as in `(event) => guarded(event.request, event)`.";
  return "Call the guard with the Request as its first argument.";
}

/** Checks the shape and not the class, since frameworks have `Request` classes of their own. */
export function checkedRequest<R extends Request>(request: R): R {
  const given = Object(request);
  if (typeof given.clone === "function" && typeof given.headers?.get === "function") return request;
  throw new InvalidArgumentError("request", `is not a Request. ${adviceFor(given)}`);
}
