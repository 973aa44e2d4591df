import type { ServerResponse } from "node:http";
import { finished } from "node:stream";
import { ignore } from "../util/time.js";

/** Ends each with the other, also if the client left before the answer or the body fails at its very start. */
function tiedTo(res: ServerResponse, body: ReadableStream<Uint8Array>): ReadableStream<Uint8Array> {
  const reader = body.getReader();
  finished(res, () => void reader.cancel().catch(ignore));
  return new ReadableStream({
    async pull(client) {
      const { done, value } = await reader.read().catch((error) => {
        res.destroy();
        throw error;
      });
      if (done) client.close();
      else client.enqueue(value);
    },
  });
}

/** Keeps the cookies of earlier middleware, which the response's own would replace. A browser obeys the last. */
export function sendable(response: Response, res: ServerResponse): Response {
  const sent = new Response(response.body && tiedTo(res, response.body), response);
  const cookies = [res.getHeader("set-cookie") ?? [], sent.headers.getSetCookie()].flat();
  sent.headers.delete("set-cookie");
  for (const cookie of cookies) sent.headers.append("set-cookie", String(cookie));
  return sent;
}

/** The answer of an error that has its own, such as a busy lock's 409. */
export function answerIn(thrown: unknown): Response | undefined {
  return thrown instanceof Response ? thrown : Object(thrown).getResponse?.();
}

/** For a server with no error handler, whose process a rejection would end. */
export function fail(error: unknown, res: ServerResponse): void {
  console.error(error);
  if (!res.headersSent) res.writeHead(500).end();
  else if (!res.writableEnded) res.destroy();
}
