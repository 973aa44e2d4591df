/**
 * One spelling for all JSON texts that mean the same: keys in order, no commas, and a space after each token but a
 * key or a brace. It works on tokens, because parsed values have lost the digits of long numbers and all but the last
 * of a repeated key.
 */
import { copyLiteral, copyString, malformed } from "./json-tokens.js";
import { type Order, Tape } from "./tape.js";
import { stringOf } from "./tape-reader.js";
import { ascii, BACKSLASH, QUOTE, rankOf, SPACE, viewOf } from "./utf8.js";

const OPEN_OBJECT = ascii("{");
const CLOSE_OBJECT = ascii("}");
const OPEN_ARRAY = ascii("[");
const CLOSE_ARRAY = ascii("]");
const COMMA = ascii(",");
const COLON = ascii(":");

/** Keys compare as they are spelt, with their quotes. */
const byKey: Order = (bytes, a, b) => {
  for (let index = 1, isEscaped = false; ; index++) {
    const byte = bytes[a + index] as number;
    const other = bytes[b + index] as number;
    if (byte !== other) return rankOf(byte) - rankOf(other);
    if (byte === QUOTE && !isEscaped) return 0;
    isEscaped = byte === BACKSLASH && !isEscaped;
  }
};

function afterSpace(json: Uint8Array, from: number): number {
  let at = from;
  for (; at < json.length; at++) {
    const byte = json[at] as number;
    if (byte > SPACE || (byte !== SPACE && byte !== 0x0a && byte !== 0x0d && byte !== 0x09)) break;
  }
  return at;
}

/** Copies `"key":`, and gives the position after it. */
function copyKey(json: Uint8Array, view: DataView, from: number, tape: Tape, object: number): number {
  const start = afterSpace(json, from);
  if (json[start] !== QUOTE) malformed();
  tape.beginMember(object);
  const colon = afterSpace(json, copyString(json, view, start, tape));
  if (json[colon] !== COLON) malformed();
  tape.push(COLON);
  return colon + 1;
}

function pushToken(tape: Tape, byte: number): void {
  tape.push(byte);
  tape.push(SPACE);
}

/** A loop with its own stack, since a body may be nested a million deep. */
class JsonCopy {
  readonly tape: Tape;
  readonly #json: Uint8Array;
  readonly #view: DataView;
  #at = 0;
  /** The stack has an open object as its list on the tape, and a run of open arrays as minus their number. */
  #depth = 0;

  constructor(json: Uint8Array) {
    this.#json = json;
    this.#view = viewOf(json);
    // Nothing takes more than `{"":`, repeated and closed.
    this.tape = new Tape(byKey, 3 * json.length + 16);
  }

  /** Copies a value, or the start of one that has members. Says which it was. */
  copyValue(): boolean {
    const { tape } = this;
    const json = this.#json;
    const at = afterSpace(json, this.#at);
    const byte = json[at];
    if (byte !== OPEN_OBJECT && byte !== OPEN_ARRAY) {
      this.#at = byte === QUOTE ? copyString(json, this.#view, at, tape) : copyLiteral(json, at, tape);
      tape.push(SPACE);
      return true;
    }
    const inside = afterSpace(json, at + 1);
    if (byte === OPEN_ARRAY) {
      pushToken(tape, OPEN_ARRAY);
      if ((tape.stack[this.#depth] as number) >= 0) this.#enter(0);
      (tape.stack[this.#depth] as number)--;
      this.#at = inside;
      return json[inside] === CLOSE_ARRAY;
    }
    if (json[inside] === CLOSE_OBJECT) {
      tape.push(OPEN_OBJECT);
      tape.push(CLOSE_OBJECT);
      this.#at = inside + 1;
      return true;
    }
    this.#at = copyKey(json, this.#view, inside, tape, this.#enter(tape.openList()));
    return false;
  }

  /** After a value, closes all that ends there. Says whether another value follows. */
  advance(): boolean {
    const { tape } = this;
    const json = this.#json;
    let at = afterSpace(json, this.#at);
    for (; this.#depth > 0; at = afterSpace(json, at + 1)) {
      const open = tape.stack[this.#depth] as number;
      if (json[at] === COMMA) {
        this.#at = open > 0 ? copyKey(json, this.#view, at + 1, tape, open) : at + 1;
        return true;
      }
      if (json[at] !== (open > 0 ? CLOSE_OBJECT : CLOSE_ARRAY)) malformed();
      if (open > 0) tape.closeList(open);
      else pushToken(tape, CLOSE_ARRAY);
      if (open < -1) tape.stack[this.#depth] = open + 1;
      else this.#depth--;
    }
    return at < json.length && malformed();
  }

  #enter(open: number): number {
    if (++this.#depth === this.tape.stack.length) this.#deepen();
    this.tape.stack[this.#depth] = open;
    return open;
  }

  /** Makes all the room that JSON of this length can need, which is for `[{"":`, repeated and closed. */
  #deepen(): void {
    const mostDepth = Math.ceil((this.#json.length * 2) / 7) + 2;
    if (this.#depth >= mostDepth) malformed();
    const { stack } = this.tape;
    this.tape.stack = new Int32Array(mostDepth);
    this.tape.stack.set(stack);
  }
}

/** Throws if it is not JSON in UTF-8. */
export function jsonMeaning(json: Uint8Array): Iterable<Uint8Array> {
  const copy = new JsonCopy(json);
  while (!copy.copyValue() || copy.advance());
  return stringOf(copy.tape);
}
