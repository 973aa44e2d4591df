/** The `Request` that a client sent, whatever Node.js middleware has done with it since. */
import type { IncomingMessage } from "node:http";
import { isUint8Array } from "node:util/types";
import { InvalidArgumentError } from "../core/errors.js";

type Incoming = IncomingMessage & {
  rawBody?: unknown;
  body?: unknown;
  originalUrl?: string;
  protocol?: string;
};

/** Parsed JSON is never written out again, since a signature covers its spacing too. */
function bytesLeftIn(req: Incoming): Uint8Array {
  if (!req.readableDidRead) return new Uint8Array();
  // Vercel reads the stream, and then puts its bytes back for `read`. Its `body` is a getter that may throw.
  const restored = req.readableEnded && req.read();
  const bytes = [restored, req.rawBody].find(isUint8Array) ?? req.body;
  if (isUint8Array(bytes)) return bytes;
  throw new InvalidArgumentError(
    "request",
    "has lost its bytes to a body parser. In Express, put this route before `express.json()`, or keep the Buffer " +
      "in `req.rawBody`. In the Pages Router, add `export const config = { api: { bodyParser: false } }`.",
  );
}

/** Express cuts a router's own path off `url`, and knows whether to trust a proxy about the scheme. */
function urlOf(received: Request, { originalUrl, protocol }: Incoming): URL {
  const url = new URL(received.url);
  if (protocol === "https") url.protocol = protocol;
  return originalUrl?.startsWith("/") ? new URL(url.origin + originalUrl) : url;
}

/** A real `Request`: `fetch` and `new Request` refuse the stand-in that is `received`. */
export function requestFrom(received: Request, req: Incoming): Request {
  const { method } = received;
  const headers = new Headers(received.headers);
  const isRead = req.readableDidRead || req.readableEnded;
  const bytes = isRead && method !== "GET" && method !== "HEAD" ? bytesLeftIn(req) : undefined;
  if (bytes && String(bytes.length) !== (headers.get("content-length") ?? String(bytes.length))) {
    // The parser has decompressed it.
    headers.delete("content-encoding");
    headers.set("content-length", String(bytes.length));
  }
  const init = { method, headers, signal: received.signal, body: bytes ?? received.body, duplex: "half" };
  return new Request(urlOf(received, req), init as RequestInit);
}
