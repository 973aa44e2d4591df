/** A response as a guard's payload, and back. */
import { base64ToUint8Array, uint8ArrayToBase64 } from "uint8array-extras";
import { isOnWorkers } from "../core/platform.js";
import { MOST_VALUE_BYTES } from "../util/values.js";
import { textOf } from "./chunks.js";

export interface StoredResponse {
  status: number;
  headers: [string, string][];
  /** Base64. Absent if the body was over the limit or could not be read. */
  body?: string | undefined;
  /** Of a request that was too large to parse. See `Fingerprints`. */
  envelope?: string | undefined;
}

/** A cookie is a credential, and a replay is not sent in the first answer's chunks. */
const NEVER_STORED = ["set-cookie", "transfer-encoding"];

/** If the body cannot be kept, the payload has only the status. */
export function toPayload(
  { status, headers, envelope }: Pick<Response, "status" | "headers"> & Pick<StoredResponse, "envelope">,
  body?: Uint8Array,
): string {
  const stored: StoredResponse =
    body && body.length <= MOST_VALUE_BYTES
      ? {
          status,
          headers: [...headers].filter(([name]) => !NEVER_STORED.includes(name)),
          body: uint8ArrayToBase64(body),
        }
      : { status, headers: [] };
  return JSON.stringify({ ...stored, envelope });
}

/**
 * Workers compress a body that is labelled gzip or br unless `encodeBody` is "manual". That setting cannot be read
 * back from a response, so the bytes have to tell. Gives nothing if the bytes could be either.
 */
function encodeBodyFor(body: Uint8Array, headers: Headers): "manual" | "automatic" | undefined {
  const encoding = headers.get("content-encoding");
  const type = headers.get("content-type") ?? "text/plain";
  if (encoding === "gzip") {
    return body[0] === 0x1f && body[1] === 0x8b && !/gzip/i.test(type) ? "manual" : "automatic";
  }
  if (encoding !== "br" || body.length === 0) return "automatic";
  // Brotli has no mark, so it can be told from text but not from other binary data.
  if (/^[\P{Cc}\t\n\r]*$/u.test(textOf(body) ?? "\0")) return "automatic";
  return /^text\/|json|xml|javascript/i.test(type) ? "manual" : undefined;
}

export const statusReplayOf = ({ status }: StoredResponse): Response =>
  new Response(null, { status, headers: { "idempotent-replayed": "true" } });

/** Gives nothing if the first answer cannot be given again whole. */
export function replayOf(stored: StoredResponse): Response | undefined {
  if (stored.body === undefined) return undefined;
  const body = base64ToUint8Array(stored.body);
  const headers = new Headers(stored.headers);
  headers.set("idempotent-replayed", "true");
  const encodeBody = isOnWorkers() ? encodeBodyFor(body, headers) : "automatic";
  const init = { status: stored.status, headers, encodeBody };
  return encodeBody && new Response(body.length > 0 ? body : null, init as ResponseInit);
}
