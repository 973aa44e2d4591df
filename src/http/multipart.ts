/** A multipart form's fields. `formData()` copies what it is given several times, so it is not given large contents. */
import { stringToUint8Array } from "uint8array-extras";
import { newId, sha256 } from "../util/ids.js";
import { joined, textOf } from "./chunks.js";
import type { Body } from "./request-body.js";

export type Field = [name: string, ...value: string[]];

/** Parsing takes kilobytes of memory for each part. */
export const MOST_PARSED_PARTS = 2000;
const SMALL_FORM_BYTES = 64 * 1024;
const SMALL_PART_BYTES = 2048;
const [CR, LF, START_OF_BOM] = [0x0d, 0x0a, 0xef];

/** Empty if the header is ambiguous. Any line that begins with two dashes may then end a part. */
function boundaryIn(contentType: string): string {
  const [named, another] = contentType.matchAll(/boundary="?([\w'()+./:=?-]*)/gi);
  return (!another && named?.[1]) || "";
}

/** Where each part ends. The search stops once there are too many. */
export function partEndsIn(body: Body, contentType: string): number[] {
  const delimiter = stringToUint8Array(`\n--${boundaryIn(contentType)}`);
  const ends: number[] = [];
  for (
    let at = body.indexOf(LF);
    at >= 0 && ends.length <= MOST_PARSED_PARTS;
    at = body.indexOf(LF, at + 1)
  ) {
    if (delimiter.every((byte, index) => body[at + index] === byte)) ends.push(at);
  }
  return ends;
}

/** What follows a large part's headers. Gives nothing if the platform may read that as other than its plain bytes. */
function largeContentOf(part: Body): Body | undefined {
  if (part.length <= SMALL_PART_BYTES || part.at(-1) !== CR) return undefined;
  const [head] = /^--(.+\r\n)+\r\n/.exec(String.fromCharCode(...part.subarray(0, SMALL_PART_BYTES))) ?? [];
  if (!head || /^content-transfer-encoding:(?! (binary|[78]bit)\r)/im.test(head)) return undefined;
  return part[head.length] === START_OF_BOM && !head.includes("; filename=")
    ? undefined
    : part.subarray(head.length, -1);
}

/** The same form with an id in place of each large content, and those contents by their ids. */
function withStandIns(body: Body, contentType: string): { outline: Body; contents: Map<string, Body> } {
  const contents = new Map<string, Body>();
  const ends = body.length > SMALL_FORM_BYTES && boundaryIn(contentType) ? partEndsIn(body, contentType) : [];
  const pieces: Uint8Array[] = [];
  let copied = 0;
  for (const [index, end] of ends.entries()) {
    const content = largeContentOf(body.subarray((ends[index - 1] ?? -1) + 1, end));
    if (!content) continue;
    const id = newId();
    contents.set(id, content);
    pieces.push(body.subarray(copied, content.byteOffset - body.byteOffset), stringToUint8Array(id));
    copied = end - 1;
  }
  return { outline: joined([...pieces, body.subarray(copied)]), contents };
}

/** Each is `[name, text]`, or `[name, file name, type, hash]`. Rejects if the form can only be compared as bytes. */
export async function partsOf(body: Body, contentType: string): Promise<Field[]> {
  const { outline, contents } = withStandIns(body, contentType);
  const form = await new Response(outline, { headers: { "content-type": contentType } }).formData();
  const parts: Field[] = [];
  for (const [name, part] of form) {
    const text = typeof part === "string" ? part : await part.text();
    const content = contents.get(text);
    contents.delete(text);
    if (typeof part === "string") parts.push([name, content ? (textOf(content) ?? "\uFFFD") : part]);
    else parts.push([name, part.name, part.type, await sha256(content ?? (await part.arrayBuffer()))]);
  }
  if (contents.size > 0) throw new SyntaxError("The platform divides this form in another way.");
  return parts;
}
