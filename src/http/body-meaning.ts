/** What a query or a body means, however it was spelt. Stored hashes depend on these shapes. */
import { byKey, canonicalJson } from "../util/canonical-json.js";
import { textOf } from "./chunks.js";
import { type Field, MOST_PARSED_PARTS, partEndsIn, partsOf } from "./multipart.js";
import type { Body } from "./request-body.js";

/** Parsing takes up to a hundred times a text's size in memory. */
const MOST_PARSED_BYTES = 256 * 1024;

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

function textParserFor(type: string): ((text: string) => Field[] | string) | undefined {
  if (/[/+]json$/.test(type)) return canonicalJson;
  return type === "application/x-www-form-urlencoded" ? fieldsOf : undefined;
}

/** `type` is the media type alone, in lower case, and `contentType` is the whole header. */
export const isTooLargeToParse = (body: Body, type: string, contentType: string): boolean =>
  type === "multipart/form-data"
    ? partEndsIn(body, contentType).length > MOST_PARSED_PARTS
    : body.length > MOST_PARSED_BYTES && textParserFor(type) !== undefined;

/** Gives nothing, or rejects, if the body can only be compared as bytes. */
export async function meaningOf(body: Body, type: string, contentType: string): Promise<unknown> {
  if (type === "multipart/form-data") {
    const parts = await partsOf(body, contentType);
    return parts.some(isLossy) ? undefined : sorted(parts);
  }
  const parse = textParserFor(type);
  const text = parse && textOf(body);
  return text && parse(text);
}
