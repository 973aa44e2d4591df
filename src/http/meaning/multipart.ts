/** A multipart form's fields: `[name, text]`, or `[name, file name, type, hash of the bytes]`. */
import { stringToUint8Array } from "uint8array-extras";
import { hashOf } from "./digest.js";
import { byName, fieldsOn } from "./fields.js";
import { mostPartsIn, type Part, parseForm, partsOf, UnusualForm } from "./multipart-parts.js";
import { LINK_BYTES, NEXT_TEXT, Tape } from "./tape.js";
import { isUtf8 } from "./utf8.js";

/** `formData()` takes kilobytes of memory for each part, so it is given only a small form or one of few parts. */
const SMALL_FORM_BYTES = 64 * 1024;
const MOST_UNUSUAL_PARTS = 5000;

async function* parsedByPlatform(body: Uint8Array, contentType: string): AsyncGenerator<Part[]> {
  for (const [name, value] of await parseForm(body, contentType)) {
    if (typeof value === "string") yield [{ name, content: stringToUint8Array(value) }];
    else yield [{ name, file: value, content: new Uint8Array(await value.arrayBuffer()) }];
  }
}

function copyText(tape: Tape, text: string | Uint8Array): void {
  tape.reserve(typeof text === "string" ? 3 * text.length + 1 : text.length + 1);
  const start = tape.length;
  if (typeof text !== "string") tape.append(text);
  // An encoder costs more to call than these few characters cost to copy.
  else if (/^[ -~]*$/.test(text))
    for (let index = 0; index < text.length; index++) tape.push(text.charCodeAt(index));
  else tape.append(stringToUint8Array(text));
  if (!isUtf8(tape.bytes, start, tape.length, true)) throw new SyntaxError("A field is not UTF-8.");
}

async function meaningOf(batches: AsyncIterable<Part[]>, capacity: number): Promise<Iterable<Uint8Array>> {
  const tape = new Tape(byName, capacity + 16);
  const list = tape.openList();
  for await (const parts of batches) {
    for (const { name, file, content } of parts) {
      tape.reserve(LINK_BYTES);
      tape.beginMember(list);
      copyText(tape, name);
      for (const text of file ? [file.name, file.type, await hashOf(content)] : [content]) {
        tape.push(NEXT_TEXT);
        copyText(tape, text);
      }
    }
  }
  return fieldsOn(tape, list);
}

/** Rejects if the body can only be compared as bytes. */
export async function multipartMeaning(body: Uint8Array, contentType: string): Promise<Iterable<Uint8Array>> {
  try {
    if (body.length > SMALL_FORM_BYTES) return await meaningOf(partsOf(body, contentType), body.length);
  } catch (error) {
    if (!(error instanceof UnusualForm) || mostPartsIn(body) > MOST_UNUSUAL_PARTS) throw error;
  }
  return meaningOf(parsedByPlatform(body, contentType), 0);
}
