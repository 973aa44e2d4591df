/** The fields of a query or a form, as a JSON list of `[name, ...value]` in the order of their names. */
import { stringToUint8Array } from "uint8array-extras";
import { LINK_BYTES, NEXT_TEXT, type Order, Tape } from "./tape.js";
import { chunksOf, type Spelling, spelling, stringOf } from "./tape-reader.js";
import { ascii, hexAt, isUtf8, rankOf, SPACE } from "./utf8.js";

const AMPERSAND = ascii("&");
const EQUALS = ascii("=");
const PERCENT = ascii("%");
const PLUS = ascii("+");
const OPEN_BRACKET = ascii("[");
const CLOSE_BRACKET = ascii("]");

/** A name ends at `[]`, so that the parts of one list, such as `items[][sku]` and `items[][units]`, keep their order. */
function rankInName(bytes: Uint8Array, at: number): number {
  const byte = bytes[at] as number;
  return byte === NEXT_TEXT || (byte === OPEN_BRACKET && bytes[at + 1] === CLOSE_BRACKET) ? -1 : rankOf(byte);
}

export const byName: Order = (bytes, a, b) => {
  for (let index = 0; ; index++) {
    const rank = rankInName(bytes, a + index);
    const difference = rank - rankInName(bytes, b + index);
    if (difference !== 0 || rank < 0) return difference;
  }
};

let asLists: Spelling | undefined;

/** Closes the tape's one list, and reads it. */
export function fieldsOn(tape: Tape, list: number): Iterable<Uint8Array> {
  if (tape.linkAt(list) === 0) return [stringToUint8Array("[]")];
  tape.closeList(list);
  asLists ??= spelling('[["', '"],["', '"]]');
  return chunksOf(tape, asLists);
}

/** Decodes as far as `&` or `stop`, and gives the position of that. Gives -1 if the text is not UTF-8. */
function copyText(encoded: Uint8Array, from: number, tape: Tape, stop: number): number {
  const start = tape.length;
  let at = from;
  for (; at < encoded.length && encoded[at] !== AMPERSAND && encoded[at] !== stop; at++) {
    const byte = encoded[at] as number;
    const escaped = byte === PERCENT ? hexAt(encoded, at + 1, 2) : -1;
    if (escaped >= 0) at += 2;
    tape.push(escaped >= 0 ? escaped : byte === PLUS ? SPACE : byte);
  }
  return isUtf8(tape.bytes, start, tape.length, true) ? at : -1;
}

/** Of URL-encoded UTF-8. Escapes that are not UTF-8 would all decode alike, so such a text stays as it is. */
export function formMeaning(encoded: Uint8Array): Iterable<Uint8Array> {
  let fields = 1;
  for (let at = 1; at < encoded.length; at++)
    if (encoded[at] === AMPERSAND && encoded[at - 1] !== AMPERSAND) fields++;
  const tape = new Tape(byName, encoded.length + LINK_BYTES * fields + 16);
  const list = tape.openList();
  for (let at = 0; at < encoded.length; at++) {
    if (encoded[at] === AMPERSAND) continue;
    tape.beginMember(list);
    at = copyText(encoded, at, tape, EQUALS);
    tape.push(NEXT_TEXT);
    if (at >= 0 && encoded[at] === EQUALS) at = copyText(encoded, at + 1, tape, AMPERSAND);
    if (at >= 0) continue;
    tape.length = 0;
    tape.append(encoded);
    return stringOf(tape);
  }
  return fieldsOn(tape, list);
}
