/** UTF-8 as bytes, for bodies that are too large to be made into strings. */

export const ascii = (character: string): number => character.charCodeAt(0);

export const QUOTE = 0x22;
export const BACKSLASH = 0x5c;
export const SPACE = 0x20;

export const withoutBom = (bytes: Uint8Array): Uint8Array =>
  bytes[0] === 0xef && bytes[1] === 0xbb && bytes[2] === 0xbf ? bytes.subarray(3) : bytes;

const LEAST_BY_LENGTH = [0, 0, 0x80, 0x800, 0x10000];

export const isSurrogate = (code: number): boolean => code >= 0xd800 && code <= 0xdfff;

/** The length of the character that begins with a byte past ASCII, or 0 if it is malformed. */
export function characterLength(bytes: Uint8Array, at: number): number {
  const lead = bytes[at] as number;
  const length = Math.clz32(~lead << 24);
  if (length < 2 || length > 4) return 0;
  let code = lead & (0x7f >> length);
  for (let index = 1; index < length; index++) {
    const byte = bytes[at + index] ?? 0;
    if (byte >> 6 !== 0b10) return 0;
    code = (code << 6) | (byte & 0x3f);
  }
  return code >= (LEAST_BY_LENGTH[length] as number) && code <= 0x10ffff && !isSurrogate(code) ? length : 0;
}

/** With `isLossless`, U+FFFD is refused too, since a decoder also gives that for whatever it cannot read. */
export function isUtf8(bytes: Uint8Array, from: number, to: number, isLossless: boolean): boolean {
  for (let at = from; at < to; ) {
    const length = (bytes[at] as number) < 0x80 ? 1 : characterLength(bytes, at);
    const isReplacement = bytes[at] === 0xef && bytes[at + 1] === 0xbf && bytes[at + 2] === 0xbd;
    at += length;
    if (length === 0 || at > to || (isLossless && isReplacement)) return false;
  }
  return true;
}

/** Writes a character past ASCII, and gives the position after it. */
export function writeCharacter(bytes: Uint8Array, at: number, code: number): number {
  const length = code < 0x800 ? 2 : code < 0x10000 ? 3 : 4;
  bytes[at] = (0xf00 >> length) | (code >> (6 * (length - 1)));
  for (let index = 1; index < length; index++)
    bytes[at + index] = 0x80 | ((code >> (6 * (length - 1 - index))) & 0x3f);
  return at + length;
}

/** Orders bytes as strings are ordered. Those are UTF-16, where U+E000 to U+FFFF come after the longer characters. */
export const rankOf = (byte: number): number => (byte === 0xee || byte === 0xef ? byte + 0x10 : byte);

/** The number that `count` hex digits stand for, or a negative one if they are not that. */
export function hexAt(bytes: Uint8Array, at: number, count: number): number {
  let value = 0;
  for (let index = 0; index < count; index++) {
    const byte = bytes[at + index] ?? 0;
    const letter = (byte | 0x20) - 0x61;
    if (byte >= 0x30 && byte <= 0x39) value = value * 16 + byte - 0x30;
    else if (letter >= 0 && letter < 6) value = value * 16 + letter + 10;
    else return -1;
  }
  return value;
}

export const viewOf = (bytes: Uint8Array): DataView =>
  new DataView(bytes.buffer, bytes.byteOffset, bytes.length);

/**
 * Copies ASCII that JSON does not escape, four bytes at a time, and gives the number copied. It leaves the last few of
 * `most` to its caller, and may write past what it counts.
 */
export function copyPlain(
  source: DataView,
  from: number,
  target: DataView,
  to: number,
  most: number,
): number {
  let count = 0;
  for (; count + 4 <= most; count += 4) {
    const word = source.getInt32(from + count, true);
    target.setInt32(to + count, word, true);
    // A byte's top bit ends up set if it is past ASCII, below a space, a quote or a backslash.
    const others =
      (word | (word - 0x20202020) | ((word ^ 0x22222222) - 0x01010101) | ((word ^ 0x5c5c5c5c) - 0x01010101)) &
      0x80808080;
    if (others !== 0) return count + ((31 - Math.clz32(others & -others)) >> 3);
  }
  return count;
}
