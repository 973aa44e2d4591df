import { InvalidArgumentError } from "../core/errors.js";

/** Checks the shape and not the class, since servers such as Hono's on Node.js replace the global `Response`. */
export function readResponse(result: unknown): Response {
  const { status, clone } = Object(result);
  if (typeof status === "number" && typeof clone === "function") return result as Response;
  const given = result == null ? "nothing" : `a value of type ${typeof result}`;
  throw new InvalidArgumentError(
    "handler",
    `must return a Response, but gave ${given}, so this run is not remembered. Return Response.json(value), or ` +
      "new Response(null, { status: 204 }).",
  );
}
