import type { IncomingMessage, ServerResponse } from "node:http";
import { getRequestListener } from "@hono/node-server";
import { RESPONSE_ALREADY_SENT } from "@hono/node-server/utils/response";
import type { Awaitable } from "../http/guarded-response.js";
import { readResponse } from "../http/handler-result.js";
import { readFunction } from "../util/input.js";
import { requestFrom } from "./request.js";
import { answerIn, fail, sendable } from "./response.js";

/**
 * Makes a `(req, res)` function, for Express, the Pages Router or Vercel, of a guard or any other function from a
 * `Request` to a `Response`. That gets `req` and `res` as further arguments.
 *
 * @example
 * app.post("/stripe", nodeHandler(webhookGuard(locks, { name: "stripe", verify, key }, handler)));
 */
export function nodeHandler<
  Req extends IncomingMessage = IncomingMessage,
  Res extends ServerResponse = ServerResponse,
>(
  guarded: (request: Request, req: Req, res: Res) => Awaitable<Response>,
): (req: Req, res: Res, next?: (error: unknown) => void) => Promise<void> {
  readFunction("guarded", guarded);

  return async (req, res, next) => {
    // The body of a client that has left would read as empty, and be remembered under its key.
    if (req.readableAborted) return;

    async function answer(received: Request): Promise<Response> {
      try {
        return sendable(readResponse(await guarded(requestFrom(received, req), req, res)), res);
      } catch (thrown) {
        const own = answerIn(thrown);
        if (own) return sendable(own, res);
        // Express takes a falsy value, or "route", for leave to go on.
        const error = Object(thrown) === thrown ? thrown : new Error(`The handler threw ${String(thrown)}.`);
        if (typeof next === "function") next(error);
        else fail(error, res);
        return RESPONSE_ALREADY_SENT;
      }
    }
    await getRequestListener(answer, { overrideGlobalObjects: false })(req, res);
  };
}
