import { refuse } from "../util/input.js";

/** Turns values into text and back, as `JSON` and `superjson` do. */
export interface Codec {
  stringify(value: unknown): string;
  parse(text: string): unknown;
}

export function readCodec(codec: Codec | undefined): Codec | undefined {
  if (codec === undefined) return undefined;
  if (typeof codec?.stringify === "function" && typeof codec.parse === "function") return codec;
  return refuse("codec", "something with `stringify` and `parse`, such as JSON or superjson", codec);
}
