/** The `Request` that a client sent, whatever Node.js middleware has done with it since. */
import type { IncomingMessage } from "node:http";
import { isUint8Array } from "node:util/types";
import { InvalidArgumentError } from "../core/errors.js";
import { ignore } from "../util/time.js";

type Incoming = IncomingMessage & {
  rawBody?: unknown;
  body?: unknown;
  originalUrl?: string;
  protocol?: string;
};

function refuseLostBytes(): never {
  throw new InvalidArgumentError(
    "request",
    "has lost its bytes to a body parser. In Express, put this route before `express.json()`, or keep the Buffer " +
      "in `req.rawBody`. In the Pages Router, add `export const config = { api: { bodyParser: false } }`.",
  );
}

/** The bytes that were sent, if whatever read them has kept them. */
function bytesLeftIn(req: Incoming): Uint8Array | undefined {
  if (!req.readableDidRead) return new Uint8Array();
  // Vercel reads the stream, and then puts its bytes back for `read`. Its `body` is a getter that may throw.
  const restored = req.readableEnded && req.read();
  const raw = typeof req.rawBody === "string" ? Buffer.from(req.rawBody) : req.rawBody;
  return [restored, raw].find(isUint8Array) ?? [req.body].find(isUint8Array);
}

/** `{ a: { b: "1" }, c: ["2", "3"] }` was sent as `a[b]=1&c=2&c=3`. */
function formFields(value: unknown, name = ""): [string, string][] {
  if (Object(value) !== value) return [[name, String(value)]];
  const isRepeated = Array.isArray(value) && value.every((item) => typeof item === "string");
  return Object.entries(Object(value)).flatMap(([key, item]) =>
    formFields(item, isRepeated ? name : name ? `${name}[${key}]` : key),
  );
}

/** Rebuilds a body from parsed text, JSON or a form. Other parsers, such as an upload's, may keep only part of a body. */
function writtenAgain({ body, headers }: Incoming): Uint8Array {
  const type = headers["content-type"] ?? "";
  if (typeof body === "string") return Buffer.from(body);
  if (body === undefined) refuseLostBytes();
  if (/^[^;]*[/+]json\b/i.test(type)) return Buffer.from(JSON.stringify(body));
  if (!/^application\/x-www-form-urlencoded\b/i.test(type)) refuseLostBytes();
  return Buffer.from(String(new URLSearchParams(formFields(body))));
}

/** Express cuts a router's own path off `url`, and knows whether to trust a proxy about the scheme. */
function urlOf(received: Request, { originalUrl, protocol }: Incoming): URL {
  const url = new URL(received.url);
  if (/^https\b/i.test(protocol ?? received.headers.get("x-forwarded-proto") ?? "")) url.protocol = "https";
  return originalUrl?.startsWith("/") ? new URL(url.origin + originalUrl) : url;
}

/** A real `Request`: `fetch` and `new Request` refuse the stand-in that is `received`. */
export function requestFrom(received: Request, req: Incoming): { request: Request; assertExactBody(): void } {
  const { method } = received;
  const headers = new Headers(received.headers);
  const isRead = (req.readableDidRead || req.readableEnded) && method !== "GET" && method !== "HEAD";
  const exact = isRead ? bytesLeftIn(req) : undefined;
  const bytes = isRead ? (exact ?? writtenAgain(req)) : undefined;
  const length = String(bytes?.length);
  if (bytes && (!exact || length !== (headers.get("content-length") ?? length))) {
    // The parser has decompressed it, if it was compressed.
    headers.delete("content-encoding");
    headers.set("content-length", length);
  }
  const init = { method, headers, signal: received.signal, body: bytes ?? received.body, duplex: "half" };
  const request = new Request(urlOf(received, req), init as RequestInit);
  return { request, assertExactBody: bytes === exact ? ignore : refuseLostBytes };
}
