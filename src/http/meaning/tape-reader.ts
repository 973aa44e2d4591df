/** Reads a tape in its sorted order, as the JSON text that a request's details are a hash of. */
import { stringToUint8Array } from "uint8array-extras";
import { CLOSE, LINK_BYTES, NEXT_TEXT, OPEN, type Tape } from "./tape.js";
import { BACKSLASH, copyPlain, QUOTE, viewOf } from "./utf8.js";

/** The text for each byte that does not stand for itself. */
export type Spelling = (Uint8Array | undefined)[];

const BETWEEN = 0xf8;
const CHUNK_BYTES = 64 * 1024;
const LONGEST_SPELLING = "\\u0000".length;

/** Texts are escaped as `JSON.stringify` does it, and lists get this punctuation. */
export function spelling(open: string, between: string, close: string): Spelling {
  const markers: Record<number, string> = {
    [OPEN]: open,
    [BETWEEN]: between,
    [CLOSE]: close,
    [NEXT_TEXT]: '","',
  };
  return Array.from({ length: 256 }, (_, byte) => {
    const quoted = JSON.stringify(String.fromCharCode(byte));
    const text = markers[byte] ?? (quoted.length > 3 ? quoted.slice(1, -1) : undefined);
    return text === undefined ? undefined : stringToUint8Array(text);
  });
}

class TapeReader {
  #at = 0;
  #depth = 0;

  /** Gives the number of bytes written, which is 0 at the end. */
  fill(chunk: Uint8Array, tape: Tape, spelt: Spelling): number {
    const { bytes, view, length, stack: nextMembers } = tape;
    const room = chunk.length - LONGEST_SPELLING;
    const chunkView = viewOf(chunk);
    let at = this.#at;
    let written = 0;
    while (at < length && written < room) {
      const plain = copyPlain(view, at, chunkView, written, Math.min(length - at - 1, room - written));
      at += plain;
      written += plain;
      let byte = bytes[at++] as number;
      // By far the most common escape, so it skips the table.
      if (byte === QUOTE) {
        chunk[written++] = BACKSLASH;
        chunk[written++] = QUOTE;
        continue;
      }
      if (byte >= OPEN && byte !== NEXT_TEXT) {
        if (byte === OPEN) nextMembers[++this.#depth] = tape.linkAt(at);
        const next = nextMembers[this.#depth] as number;
        if (bytes[next] === CLOSE) {
          this.#depth--;
          at = next + 1;
          byte = CLOSE;
        } else {
          nextMembers[this.#depth] = tape.linkAt(next);
          at = next + LINK_BYTES;
          if (byte !== OPEN) byte = BETWEEN;
        }
      }
      const text = spelt[byte];
      if (text === undefined) chunk[written++] = byte;
      else for (let index = 0; index < text.length; index++) chunk[written++] = text[index] as number;
    }
    this.#at = at;
    return written;
  }
}

/** The chunks share one buffer, so each is good only until the next is asked for. */
export function* chunksOf(tape: Tape, spelt: Spelling): Generator<Uint8Array> {
  const reader = new TapeReader();
  const chunk = new Uint8Array(Math.min(CHUNK_BYTES, 2 * tape.length + 64));
  for (let size = reader.fill(chunk, tape, spelt); size > 0; size = reader.fill(chunk, tape, spelt)) {
    yield chunk.subarray(0, size);
  }
}

let inString: Spelling | undefined;

/** The whole tape as one JSON string, in which its lists are objects. */
export function* stringOf(tape: Tape): Generator<Uint8Array> {
  inString ??= spelling("{", "", "}");
  yield Uint8Array.of(QUOTE);
  yield* chunksOf(tape, inString);
  yield Uint8Array.of(QUOTE);
}
