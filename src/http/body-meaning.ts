/** What a query or a body means, however it was spelt. Stored hashes depend on these shapes. */
import { stringToUint8Array } from "uint8array-extras";
import { byKey, canonicalJson } from "../util/canonical-json.js";
import { sha256 } from "../util/ids.js";
import { textOf } from "./chunks.js";
import type { Body } from "./request-body.js";

/** Parsing takes up to a hundred times a text's size in memory, and kilobytes for each part of a form. */
const MOST_PARSED_BYTES = 256 * 1024;
const MOST_PARSED_PARTS = 2000;
const LINE_FEED = 0x0a;

type Field = [name: string, ...value: string[]];

/** A decoder gives U+FFFD for whatever it cannot read, so different bytes may have become one text. */
const isLossy = (field: Field): boolean => field.some((text) => text.includes("\uFFFD"));

/** Order counts only within one name or list, such as `items[][sku]` and `items[][units]`. */
const sorted = (fields: Field[]): Field[] =>
  fields
    .map((field) => ({ key: field[0].replace(/\[\].*/s, ""), field }))
    .sort(byKey)
    .map(({ field }) => field);

/** The fields of a query or a URL-encoded form, or the text itself if its escapes are not UTF-8. */
export function fieldsOf(encoded: string): Field[] | string {
  // Node.js garbles characters past ASCII that stand beside a stray `%`. The `&` keeps a leading `?` in its name.
  const fields = [...new URLSearchParams(`&${encoded.replace(/\P{ASCII}+/gu, encodeURIComponent)}`)];
  return fields.some(isLossy) ? encoded : sorted(fields);
}

async function partsOf(body: Body, contentType: string): Promise<Field[] | undefined> {
  const form = await new Response(body, { headers: { "content-type": contentType } }).formData();
  const parts: Field[] = [];
  for (const [name, part] of form) {
    if (typeof part === "string") parts.push([name, part]);
    else parts.push([name, part.name, part.type, await sha256(await part.arrayBuffer())]);
  }
  return parts.some(isLossy) ? undefined : sorted(parts);
}

/** Counts the lines that end a part. If the boundary is ambiguous, any line that begins with two dashes may be one. */
function hasTooManyParts(body: Body, contentType: string): boolean {
  const [named, another] = contentType.matchAll(/boundary="?([\w'()+./:=?-]*)/gi);
  const delimiter = stringToUint8Array(`\n--${(!another && named?.[1]) || ""}`);
  let parts = 0;
  for (let at = body.indexOf(LINE_FEED); at >= 0; at = body.indexOf(LINE_FEED, at + 1)) {
    if (delimiter.every((byte, index) => body[at + index] === byte) && ++parts > MOST_PARSED_PARTS)
      return true;
  }
  return false;
}

function textParserFor(type: string): ((text: string) => Field[] | string) | undefined {
  if (/[/+]json$/.test(type)) return canonicalJson;
  return type === "application/x-www-form-urlencoded" ? fieldsOf : undefined;
}

/** `type` is the media type alone, in lower case, and `contentType` is the whole header. */
export const isTooLargeToParse = (body: Body, type: string, contentType: string): boolean =>
  type === "multipart/form-data"
    ? hasTooManyParts(body, contentType)
    : body.length > MOST_PARSED_BYTES && textParserFor(type) !== undefined;

/** Gives nothing, or rejects, if the body can only be compared as bytes. */
export async function meaningOf(body: Body, type: string, contentType: string): Promise<unknown> {
  if (type === "multipart/form-data") return partsOf(body, contentType);
  const parse = textParserFor(type);
  const text = parse && textOf(body);
  return text && parse(text);
}
