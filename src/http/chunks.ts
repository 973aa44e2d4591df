import { concatUint8Arrays, stringToUint8Array, toUint8Array } from "uint8array-extras";

/** A copy, since a source may reuse its buffer. Servers on Node.js also let a body be made of strings. */
export const bytesOf = (chunk: Uint8Array | string): Uint8Array =>
  typeof chunk === "string" ? stringToUint8Array(chunk) : new Uint8Array(toUint8Array(chunk));

export const joined = (chunks: Uint8Array[]): Uint8Array<ArrayBuffer> =>
  concatUint8Arrays(chunks) as Uint8Array<ArrayBuffer>;

/** Gives nothing for bytes that are not UTF-8, since a lenient decoder would make different bytes one text. */
export function textOf(bytes: Uint8Array): string | undefined {
  try {
    return new TextDecoder("utf-8", { fatal: true, ignoreBOM: false }).decode(bytes);
  } catch {
    return undefined;
  }
}
