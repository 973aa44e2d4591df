/** What a guard keeps of its work's value. Plain JSON is the payload, and anything else is extra. */
import { DevalueError } from "devalue";
import type { Codec } from "../client/codec.js";
import { InvalidArgumentError } from "../core/errors.js";
import type { Redirect } from "../core/redirects.js";
import { outputsIn } from "../lease/streams.js";
import { isResponse } from "../util/bodies.js";
import { fitsBytes } from "../util/input.js";
import { decodeValue, MOST_VALUE_BYTES, TooLarge, tryEncodeValue } from "../util/values.js";
import { decodeRich, encodeRich } from "./rich-values.js";

/** Two lines of text, both empty for work that left no value. */
export interface Stored {
  payload: string;
  extra: string;
}

export const NOTHING: Stored = { payload: "", extra: "" };

/** `refusal` says why there is no value, where that is the program's fault. */
type Kept<T> = { value: T } | { redirect: Redirect } | { refusal: InvalidArgumentError };

type Wrapped = { coded: string } | { problem: string };

/** No text from `encodeRich` starts like this. */
const WRAPPED = "[null,";
const wrap = (wrapped: Wrapped): Stored => ({ payload: "", extra: JSON.stringify([null, wrapped]) });

/** A response or a stream, read or not, even in the results of our own calls. Nobody expects these to be stored. */
function isOutput(value: unknown): boolean {
  if (outputsIn(value).length > 0) return true;
  return (Array.isArray(value) ? value : [value]).some((each) => {
    const given = each?.status === "ran" ? each.value : each;
    return given instanceof ReadableStream || isResponse(given);
  });
}

function coded(value: unknown, codec: Codec): Stored {
  const text = codec.stringify(value);
  if (typeof text !== "string") throw new TypeError("`stringify` gave no text.");
  if (!fitsBytes(text, MOST_VALUE_BYTES)) throw new TooLarge();
  const stored = wrap({ coded: text });
  // Escaping can double the length of JSON, but make that of other text six times as great.
  if (stored.extra.length > 3 * MOST_VALUE_BYTES) throw new TooLarge();
  return stored;
}

/** Says why a value cannot be stored. The text names the field and its type, and never quotes the value. */
function problemOf(error: unknown, codec: Codec | undefined): string {
  if (error instanceof TooLarge)
    return "could not be stored, since it is over 1 MiB. Return less, such as an id.";
  if (codec) return `could not be stored, since the \`codec\` failed: ${String(error).slice(0, 200)}`;
  const cure = "Return plain data, or pass a `codec` that can store it, such as JSON or superjson.";
  if (!(error instanceof DevalueError)) return `could not be stored: ${String(error).slice(0, 200)}. ${cure}`;
  const { path, value } = error;
  const type = typeof value === "object" ? value?.constructor?.name || "object" : typeof value;
  return `could not be stored, since \`${path.slice(1, 200)}\` is of the type ${type}. ${cure}`;
}

/** Gives `NOTHING` for a response or a stream. For any other value that cannot be stored, `refusal` says why. */
export function toStored(value: unknown, codec?: Codec): Stored & { refusal?: InvalidArgumentError } {
  try {
    const payload = codec && value !== undefined ? undefined : tryEncodeValue(value);
    if (payload !== undefined) return { payload, extra: "" };
    if (isOutput(value)) return NOTHING;
    return codec ? coded(value, codec) : { payload: "", extra: encodeRich({ value }) };
  } catch (cause) {
    // A `DevalueError` holds the whole value, which must stay out of logs.
    const options = cause instanceof DevalueError || cause instanceof TooLarge ? {} : { cause };
    return { ...NOTHING, refusal: new InvalidArgumentError("value", problemOf(cause, codec), options) };
  }
}

/** For callers that wait for a value, and must learn why there is none. */
export const storedRefusal = ({ message }: InvalidArgumentError): Stored =>
  wrap({ problem: message.replace("`value` ", "") });

export function storedRedirect(redirect: Redirect): Stored {
  try {
    return { payload: "", extra: encodeRich({ redirect }) };
  } catch {
    return NOTHING;
  }
}

function unwrap<T>(wrapped: Wrapped, codec: Codec | undefined): Kept<T> {
  if ("problem" in wrapped) return { refusal: new InvalidArgumentError("value", wrapped.problem) };
  if (!codec) {
    const problem = "is needed, since this key's value was stored with one. Pass the same `codec`.";
    return { refusal: new InvalidArgumentError("codec", problem) };
  }
  try {
    return { value: codec.parse(wrapped.coded) as T };
  } catch (cause) {
    const problem = "could not parse this key's value. Pass the `codec` that stored it.";
    return { refusal: new InvalidArgumentError("codec", problem, { cause }) };
  }
}

/** A value that was stored without a codec is read without one. */
export function keptIn<T>({ payload, extra }: Stored, codec?: Codec): Kept<T> | undefined {
  if (extra.startsWith(WRAPPED)) return unwrap(JSON.parse(extra)[1], codec);
  if (extra) return decodeRich(extra);
  return payload ? { value: decodeValue<T>(payload) } : undefined;
}
