/** Tells a retry from another request under the same `Idempotency-Key`. */
import { stringToUint8Array } from "uint8array-extras";
import { isOnWorkers } from "../core/platform.js";
import { idFor } from "../util/ids.js";
import { ignore } from "../util/time.js";
import { hashOf, hashOfChunks } from "./meaning/digest.js";
import { formMeaning } from "./meaning/fields.js";
import { jsonMeaning } from "./meaning/json.js";
import { multipartMeaning } from "./meaning/multipart.js";
import { isUtf8, withoutBom } from "./meaning/utf8.js";
import type { Body } from "./request-body.js";

export interface Fingerprints {
  /** Of the request as it was spelt. It decides against a stored result that has no details, and so never changes. */
  fingerprint: string;
  /** Of what the request means. */
  details: string;
}

/** Larger JSON and URL-encoded forms are compared as bytes. Stored details depend on this number. */
const MOST_PARSED_BYTES = 4 * 1024 * 1024;

/** The type, then its parameters but for a multipart boundary and the charset that is assumed anyway. */
function mediaTypeOf(contentType: string): string[] {
  const [type = "", ...parameters] = contentType.split(";").map((part) => part.trim());
  const kept = parameters
    .map((parameter) => parameter.replace(/^(charset=.*|[^=]*)/i, (name) => name.toLowerCase()))
    .map((parameter) => parameter.replace(/="(.*)"$/, "=$1"))
    .filter((parameter) => !/^(boundary=.*|charset=utf-?8|)$/.test(parameter));
  return [type.toLowerCase(), ...kept.sort()];
}

/** A JSON text, in chunks. Gives nothing, or rejects, if the body can only be compared as bytes. */
async function meaningOf(body: Body, contentType: string): Promise<Iterable<Uint8Array> | undefined> {
  const [type = ""] = mediaTypeOf(contentType);
  if (type === "multipart/form-data") return multipartMeaning(body, contentType);
  const text = withoutBom(body);
  if (text.length === 0 || body.length > MOST_PARSED_BYTES) return undefined;
  if (/[/+]json$/.test(type)) return jsonMeaning(text);
  const isForm = type === "application/x-www-form-urlencoded" && isUtf8(text, 0, text.length, false);
  return isForm ? formMeaning(text) : undefined;
}

/** Servers on Node.js, such as Next's, may put their own address in the URL, whatever the client asked for. */
function hostOf(request: Request, url: URL): string {
  const host = (!isOnWorkers() && request.headers.get("host")) || url.host;
  return host.toLowerCase().replace(/\.?(:80|:443)?$/, "");
}

/** As RFC 3986 has it: an escape's case does not count, nor whether an unreserved character is escaped. */
const pathOf = ({ pathname }: URL): string =>
  pathname.replace(/%[\da-f]{2}/gi, (escaped) => {
    const character = String.fromCharCode(Number.parseInt(escaped.slice(1), 16));
    return /[\w.~-]/.test(character) ? character : escaped.toUpperCase();
  });

export async function fingerprintsOf(
  request: Request,
  body: Body,
  countsHost: boolean,
): Promise<Fingerprints> {
  const url = new URL(request.url);
  // `fetch` gives a string that type by itself, where other clients send none.
  const contentType = (body.length > 0 && request.headers.get("content-type")) || "text/plain";
  const bytes = await hashOf(body);
  const meaning = await meaningOf(body, contentType).catch(ignore);

  /** The JSON of `[method, host, path, query, media type, { meaning } or { bytes }]`, which is never held whole. */
  function* details(): Generator<Uint8Array> {
    const address = [request.method, countsHost && hostOf(request, url), pathOf(url)];
    yield stringToUint8Array(`${JSON.stringify(address).slice(0, -1)},`);
    yield* formMeaning(stringToUint8Array(url.search.slice(1)));
    yield stringToUint8Array(`,${JSON.stringify(mediaTypeOf(contentType))},`);
    yield stringToUint8Array(meaning ? '{"meaning":' : `{"bytes":"${bytes}"`);
    yield* meaning ?? [];
    yield stringToUint8Array("}]");
  }

  return {
    fingerprint: await idFor(request.method, url.pathname, url.search, bytes),
    details: (await hashOfChunks(details())).slice(0, 32),
  };
}
