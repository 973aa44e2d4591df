/** Each function checks the JSON token at `from`, copies it to a tape, and gives the position after it. */
import type { Tape } from "./tape.js";
import {
  ascii,
  BACKSLASH,
  characterLength,
  copyPlain,
  hexAt,
  isSurrogate,
  QUOTE,
  SPACE,
  writeCharacter,
} from "./utf8.js";

const MINUS = ascii("-");
const PLUS = ascii("+");
const POINT = ascii(".");
const ZERO = ascii("0");
const NINE = ascii("9");
const SLASH = ascii("/");
const E = ascii("e");
const U = ascii("u");
const SHORT_ESCAPES = Array.from('"\\bfnrt', ascii);

export function malformed(): never {
  throw new SyntaxError("The body is not JSON.");
}

/** It is given the escapes that `JSON.stringify` would give it. */
export function copyString(json: Uint8Array, view: DataView, from: number, tape: Tape): number {
  const { bytes } = tape;
  let at = from + 1;
  let to = tape.length;
  bytes[to++] = QUOTE;
  while (at < json.length) {
    const plain = copyPlain(view, at, tape.view, to, json.length - at - 1);
    at += plain;
    to += plain;
    const byte = json[at] as number;
    if (byte === BACKSLASH) {
      tape.length = to;
      at = copyEscape(json, at, tape);
      to = tape.length;
    } else if (byte >= 0x80) {
      for (let left = characterLength(json, at) || malformed(); left > 0; left--)
        bytes[to++] = json[at++] as number;
    } else {
      if (byte < SPACE) break;
      bytes[to++] = byte;
      at++;
      if (byte !== QUOTE) continue;
      tape.length = to;
      return at;
    }
  }
  return malformed();
}

const codeAt = (json: Uint8Array, at: number): number =>
  json[at] === BACKSLASH && json[at + 1] === U ? hexAt(json, at + 2, 4) : -1;

function copyEscape(json: Uint8Array, from: number, tape: Tape): number {
  const letter = json[from + 1] as number;
  if (letter === SLASH || SHORT_ESCAPES.includes(letter)) {
    if (letter !== SLASH) tape.push(BACKSLASH);
    tape.push(letter);
    return from + 2;
  }
  const code = codeAt(json, from);
  if (code < 0) malformed();
  const low = code >> 10 === 0xd800 >> 10 ? codeAt(json, from + 6) : -1;
  if (low >> 10 === 0xdc00 >> 10) {
    tape.length = writeCharacter(tape.bytes, tape.length, 0x10000 + ((code & 0x3ff) << 10) + (low & 0x3ff));
    return from + 12;
  }
  if (code >= 0x80 && !isSurrogate(code)) tape.length = writeCharacter(tape.bytes, tape.length, code);
  else
    for (const character of JSON.stringify(String.fromCharCode(code)).slice(1, -1))
      tape.push(ascii(character));
  return from + 6;
}

function afterDigits(json: Uint8Array, from: number): number {
  let at = from;
  while (at < json.length && (json[at] as number) >= ZERO && (json[at] as number) <= NINE) at++;
  return at > from ? at : malformed();
}

function afterNumber(json: Uint8Array, from: number): number {
  let at = json[from] === MINUS ? from + 1 : from;
  at = json[at] === ZERO ? at + 1 : afterDigits(json, at);
  if (json[at] === POINT) at = afterDigits(json, at + 1);
  if (((json[at] ?? 0) | 0x20) !== E) return at;
  return afterDigits(json, json[at + 1] === MINUS || json[at + 1] === PLUS ? at + 2 : at + 1);
}

function afterWord(json: Uint8Array, from: number): number {
  const word = json[from] === ascii("t") ? "true" : json[from] === ascii("f") ? "false" : "null";
  for (let index = 0; index < word.length; index++)
    if (json[from + index] !== word.charCodeAt(index)) malformed();
  return from + word.length;
}

/** A number, `true`, `false` or `null`, as it was written. */
export function copyLiteral(json: Uint8Array, from: number, tape: Tape): number {
  const end = (json[from] as number) > NINE ? afterWord(json, from) : afterNumber(json, from);
  for (let at = from; at < end; at++) tape.push(json[at] as number);
  return end;
}
