import type { ServerResponse } from "node:http";
import { finished } from "node:stream/promises";
import { onePer } from "../util/memo.js";
import { ignore } from "../util/time.js";

/** One for each response, since Node.js warns of a leak at the eleventh listener. */
export const untilClosed = onePer((res: ServerResponse): Promise<void> => finished(res).catch(ignore));

/** Cancels the body when `res` closes, even if it has closed already, and destroys `res` if the body fails. */
function tiedTo(res: ServerResponse, body: ReadableStream<Uint8Array>): ReadableStream<Uint8Array> {
  const reader = body.getReader();
  untilClosed(res)
    .then(() => reader.cancel())
    .catch(ignore);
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

/** Keeps the cookies and the `Vary` of earlier middleware, which the response's own would replace. */
export function sendable(response: Response, res: ServerResponse): Response {
  const body = response.body && tiedTo(res, response.body);
  // Node.js sends nothing for HEAD until the body has ended. So the body is left out, and is cancelled when `res` closes.
  const sent = new Response(res.req.method === "HEAD" ? null : body, response);
  const earlier = (name: string): string[] => [res.getHeader(name) ?? []].flat().map(String);
  // Of two cookies with one name, a browser obeys the last.
  const cookies = [...earlier("set-cookie"), ...sent.headers.getSetCookie()];
  sent.headers.delete("set-cookie");
  for (const cookie of cookies) sent.headers.append("set-cookie", cookie);
  const varies = [...earlier("vary"), sent.headers.get("vary")].join().match(/[^\s,]+/g);
  if (varies) sent.headers.set("vary", [...new Set(varies)].join(", "));
  return sent;
}

/** Reads a body to its end, or until `res` has closed. If the body fails, so does `res`. */
export const discard = async (response: Response | undefined, res: ServerResponse): Promise<void> =>
  response?.body ? tiedTo(res, response.body).pipeTo(new WritableStream()).catch(ignore) : undefined;

/** Gives the `Response` that an error carries, such as a busy lock's 409. Rethrows if it has none, or it is too late. */
export function answerIn(thrown: unknown, res: ServerResponse): Response {
  const own = thrown instanceof Response ? thrown : Object(thrown).getResponse?.();
  if (own && !res.headersSent) return own;
  throw thrown;
}

/** For a server with no error handler, whose process a rejection would end. */
export function fail(error: unknown, res: ServerResponse): void {
  console.error(error);
  if (!res.headersSent) res.writeHead(500).end();
  else if (!res.writableEnded) res.destroy();
}
