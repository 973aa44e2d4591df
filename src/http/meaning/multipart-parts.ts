/** Finds the parts of a large multipart form without copying them, which `formData()` does several times over. */
import { stringToUint8Array } from "uint8array-extras";
import { joined, textOf } from "../chunks.js";
import { withoutBom } from "./utf8.js";

export interface Part {
  name: string;
  file?: { name: string; type: string } | undefined;
  content: Uint8Array;
}

/** The form is written in a way that is left to the platform's parser. */
export class UnusualForm extends Error {}

const [CR, LF, DASH] = [0x0d, 0x0a, 0x2d];
const MOST_HEAD_BYTES = 16 * 1024;
const PARTS_IN_BATCH = 250;
/** What browsers and most clients write, and every platform reads alike. */
const PLAIN_HEAD =
  /^Content-Disposition: form-data; name="([^\p{Cc}"%\\\uFEFF\uFFFD]+)"(?:; filename="([^\p{Cc}"%\\\uFEFF\uFFFD]+)"\r\nContent-Type: ([a-z\d.+/-]+))?\r\n\r\n$/u;
const BLANK_LINE = Uint8Array.of(CR, LF, CR, LF);

export const parseForm = (body: Uint8Array, contentType: string): Promise<FormData> =>
  new Response(body as Uint8Array<ArrayBuffer>, { headers: { "content-type": contentType } }).formData();

function find(bytes: Uint8Array, sought: Uint8Array, from: number): number {
  const first = sought[0] as number;
  for (let at = bytes.indexOf(first, from); at >= 0; at = bytes.indexOf(first, at + 1)) {
    let matched = 1;
    while (matched < sought.length && bytes[at + matched] === sought[matched]) matched++;
    if (matched === sought.length) return at;
  }
  return -1;
}

interface RawPart {
  /** From the boundary to the blank line. */
  opening: Uint8Array;
  head: string;
  content: Uint8Array;
}

function* split(body: Uint8Array, boundary: string): Generator<RawPart> {
  const delimiter = stringToUint8Array(`\n--${boundary}`);
  const decoder = new TextDecoder("utf-8", { fatal: false, ignoreBOM: true });
  if (!delimiter.subarray(1).every((byte, index) => body[index] === byte)) throw new UnusualForm();
  let start = 0;
  let at = delimiter.length - 1;
  while (body[at] === CR && body[at + 1] === LF) {
    const next = find(body, delimiter, at);
    const headEnd = find(body, BLANK_LINE, at) + BLANK_LINE.length;
    if (body[next - 1] !== CR || headEnd <= at + 4 || headEnd >= next || headEnd - at > MOST_HEAD_BYTES)
      throw new UnusualForm();
    const head = decoder.decode(body.subarray(at + 2, headEnd));
    yield { opening: body.subarray(start, headEnd), head, content: body.subarray(headEnd, next - 1) };
    start = next + 1;
    at = next + delimiter.length;
  }
  const isClosed =
    body[at] === DASH &&
    body[at + 1] === DASH &&
    /^(\r\n)?$/.test(textOf(body.subarray(at + 2, at + 8)) ?? "-");
  if (!isClosed || start === 0) throw new UnusualForm();
}

function plainPart({ head, content }: RawPart): Part | undefined {
  const [, name, fileName, type = ""] = PLAIN_HEAD.exec(head) ?? [];
  return name ? { name, file: fileName ? { name: fileName, type } : undefined, content } : undefined;
}

/** Platforms differ on other heads, so the platform is asked, with the contents left out. */
async function readBatch(batch: RawPart[], boundary: string, contentType: string): Promise<Part[]> {
  const plain = batch.map(plainPart);
  if (plain.every((part) => part !== undefined)) return plain;
  if (batch.some(({ head }) => /^content-transfer-encoding:(?! (binary|[78]bit)\r)/im.test(head)))
    throw new UnusualForm();
  const lineEnd = BLANK_LINE.subarray(2);
  const heads = [
    ...batch.flatMap(({ opening }) => [opening, lineEnd]),
    stringToUint8Array(`--${boundary}--\r\n`),
  ];
  const entries = [...(await parseForm(joined(heads), contentType))];
  if (entries.length !== batch.length) throw new UnusualForm();
  return entries.map(([name, value], index) => ({
    name,
    file: typeof value === "string" ? undefined : value,
    content: (batch[index] as RawPart).content,
  }));
}

/** Gives the parts in batches. Throws `UnusualForm` unless they are what `formData()` would find. */
export async function* partsOf(body: Uint8Array, contentType: string): AsyncGenerator<Part[]> {
  const [, , boundary] =
    /^[^;]*(?:; *charset=[\w-]+)?; *boundary=("?)([\w'()+,./:=?-]+)\1(?:; *charset=[\w-]+)?$/.exec(
      contentType,
    ) ?? [];
  if (!boundary) throw new UnusualForm();
  const raw = split(body, boundary);
  for (let next = raw.next(); !next.done; ) {
    const batch: RawPart[] = [];
    for (; !next.done && batch.length < PARTS_IN_BATCH; next = raw.next()) batch.push(next.value);
    const parts = await readBatch(batch, boundary, contentType);
    // Only some platforms drop a field's byte order mark.
    if (parts.some(({ file, content }) => !file && withoutBom(content) !== content)) throw new UnusualForm();
    yield parts;
  }
}

/** At least the number of parts, however they are written: each has a line that begins with two dashes. */
export function mostPartsIn(body: Uint8Array): number {
  const line = Uint8Array.of(LF, DASH, DASH);
  let count = 0;
  for (let at = find(body, line, 0); at >= 0; at = find(body, line, at + 1)) count++;
  return count;
}
