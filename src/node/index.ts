import type { IncomingMessage, ServerResponse } from "node:http";
import { getRequestListener } from "@hono/node-server";
import { RESPONSE_ALREADY_SENT } from "@hono/node-server/utils/response";
import type { Awaitable } from "../http/guarded-response.js";
import { EXCHANGE, type HandlerResult, type NodeExchange, readResponse } from "../http/handler-result.js";
import { readFunction } from "../util/input.js";
import { deferred } from "../util/time.js";
import { requestFrom } from "./request.js";
import { answerIn, discard, fail, sendable, untilClosed } from "./response.js";
import { answersThrough, callCopying } from "./written-answer.js";

/**
 * Makes a `(req, res)` function, for Express, the Pages Router or Vercel, of a guard or any other function from a
 * `Request` to a `Response`. `guarded` also gets `req` and `res`, and may answer through `res`.
 *
 * @example
 * app.post("/stripe", nodeHandler(webhookGuard(locks, { name: "stripe", verify, key }, handler)));
 */
export function nodeHandler<
  Req extends IncomingMessage = IncomingMessage,
  Res extends ServerResponse = ServerResponse,
>(
  guarded: (request: Request, req: Req, res: Res) => Awaitable<HandlerResult<[Req, Res]>>,
): (req: Req, res: Res, next?: (error: unknown) => void) => Promise<void> {
  readFunction("guarded", guarded);

  return async (req, res, next) => {
    // The body of a client that has left would read as empty, and be remembered under its key.
    if (req.readableAborted) return;

    const recorded = deferred<void>();

    function report(thrown: unknown): void {
      // Express takes a falsy value, or "route", for leave to go on.
      const error = Object(thrown) === thrown ? thrown : new Error(`The handler threw ${String(thrown)}.`);
      if (typeof next === "function") next(error);
      else fail(error, res);
    }

    async function responseTo(received: Request): Promise<Response | undefined> {
      const { request, assertExactBody } = requestFrom(received, req);
      const exchange: NodeExchange = {
        assertExactBody,
        call: (handler, args) => callCopying(handler, args, { res, recorded: recorded.promise, report }),
      };
      for (const each of [request, res]) Object.assign(each, { [EXCHANGE]: exchange });
      const result = await guarded(request, req, res);
      return answersThrough(res, guarded, [request, req, res], result) ? undefined : readResponse(result);
    }

    async function answer(received: Request): Promise<Response> {
      try {
        const response = await responseTo(received).catch((thrown) => answerIn(thrown, res));
        if (response && !res.headersSent) return sendable(response, res);
        // The answer went out through `res`, and a guard finishes its record as its copy is read.
        await discard(response, res);
        // A handler that sent a status and then returned a `Response` has not ended its answer.
        if (response) res.end();
        recorded.resolve();
        await untilClosed(res);
      } catch (thrown) {
        report(thrown);
      }
      return RESPONSE_ALREADY_SENT;
    }

    // A body that nobody reads would stall its connection, and so reset the next request on it.
    res.once("finish", () => req.on("pause", () => req.resume()));
    await getRequestListener(answer, { overrideGlobalObjects: false })(req, res);
  };
}
