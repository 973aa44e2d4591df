/** Tells a retry from another request under the same `Idempotency-Key`. */
import { isOnWorkers } from "../core/platform.js";
import { idFor, sha256 } from "../util/ids.js";
import { ignore } from "../util/time.js";
import { byKey, canonicalJson } from "./canonical-json.js";
import { textOf } from "./chunks.js";
import type { Body } from "./request-body.js";

export interface Fingerprints {
  /** Of the request as it was spelt. It decides against a stored result that has no details, and so never changes. */
  fingerprint: string;
  /** Of what the request means. */
  details: string;
}

/** Parsing takes many times a text's size in memory, of which a Worker has 128 MB. */
const MOST_PARSED_BYTES = 4 * 1024 * 1024;

type Field = [name: string, ...value: string[]];

/** Order counts only within one name or list, such as `items[][sku]` and `items[][units]`. */
const sorted = (fields: Field[]): Field[] =>
  fields
    .map((field) => ({ key: field[0].replace(/\[\].*/s, ""), field }))
    .sort(byKey)
    .map(({ field }) => field);

/** A query or a form. Escapes that are not UTF-8 would all decode alike, so such a text stays as it is. */
function fieldsOf(encoded: string): Field[] | string {
  const fields = [...new URLSearchParams(`&${encoded}`)];
  return fields.some(isLossy) ? encoded : sorted(fields);
}

const isLossy = (field: Field): boolean => field.some((text) => text.includes("\uFFFD"));

async function partsOf(body: Body, contentType: string): Promise<Field[] | undefined> {
  const parts: Field[] = [];
  for (const [name, part] of await new Response(body, {
    headers: { "content-type": contentType },
  }).formData()) {
    if (typeof part === "string") parts.push([name, part]);
    else parts.push([name, part.name, part.type, await sha256(await part.arrayBuffer())]);
  }
  return parts.some(isLossy) ? undefined : sorted(parts);
}

/** The type, then its parameters but for a multipart boundary and the charset that is assumed anyway. */
function mediaTypeOf(contentType: string): string[] {
  const [type = "", ...parameters] = contentType.split(";").map((part) => part.trim());
  const kept = parameters
    .map((parameter) => parameter.replace(/^(charset=.*|[^=]*)/i, (name) => name.toLowerCase()))
    .map((parameter) => parameter.replace(/="(.*)"$/, "=$1"))
    .filter((parameter) => !/^(boundary=.*|charset=utf-?8|)$/.test(parameter));
  return [type.toLowerCase(), ...kept.sort()];
}

/** Gives nothing, or rejects, if the body can only be compared as bytes. */
async function meaningOf(body: Body, contentType: string): Promise<unknown> {
  const [type = ""] = mediaTypeOf(contentType);
  if (type === "multipart/form-data") return partsOf(body, contentType);
  const parse = /[/+]json$/.test(type)
    ? canonicalJson
    : type === "application/x-www-form-urlencoded" && fieldsOf;
  if (!parse || body.length > MOST_PARSED_BYTES) return undefined;
  const text = textOf(body);
  return text && parse(text);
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
  const bytes = await sha256(body);
  const meaning = await meaningOf(body, contentType).catch(ignore);
  return {
    fingerprint: await idFor(request.method, url.pathname, url.search, bytes),
    details: await idFor(
      request.method,
      countsHost && hostOf(request, url),
      pathOf(url),
      fieldsOf(url.search.slice(1)),
      mediaTypeOf(contentType),
      meaning ? { meaning } : { bytes },
    ),
  };
}
