import { RedisUnavailableError, type UnavailableReason } from "../core/errors.js";

// The client drops the HTTP status, so the text is all there is to go by.
const LASTING_FAILURES: readonly (readonly [RegExp, UnavailableReason, string])[] = [
  [/WRONGPASS|NOAUTH|NOPERM|unauthorized|invalid password/i, "auth", "Redis refused the token"],
  [
    /(?<!per )requests? limit|quota|rate-limited|budget limit|^OOM|max number of clients/,
    "quota",
    "The database is over its quota",
  ],
  [/Invalid URL|parse URL/i, "refused", "The client's URL is wrong"],
  [/^MOVED|CROSSSLOT/, "refused", "This is a Redis Cluster, which needs a cluster client"],
  [/too many subrequests/i, "subrequests", "This invocation is out of subrequests"],
  [/(^|: )ERR |size exceeded|WRONGTYPE|user_script|edgelock cannot/, "refused", "Redis refused the command"],
];

/** The client quotes whole requests and replies in its errors, with hold ids, values and even the token. */
function safeText(thrown: unknown): string {
  const error = typeof thrown === "string" ? { message: thrown } : thrown;
  // Not `instanceof`: under Jest, the errors of `fetch` are of another realm.
  if (typeof error !== "object" || !error) return "unknown failure";
  const { name, message, cause } = error as Error & { cause?: { code?: unknown } };
  if (name === "UpstashJSONParseError") return "The reply was not JSON";
  const [summary = ""] = String(message).split(/, command was|, with args|Bearer|["[{]/);
  const code = typeof cause?.code === "string" ? ` (${cause.code})` : "";
  return summary.slice(0, 200).replace(/[\w+/=-]{24,}/g, "…") + code;
}

export const isScriptMissing = (error: unknown): boolean => safeText(error).startsWith("NOSCRIPT");

/** Redis 7 refuses the flag. Older engines cannot parse its line at all. */
export const isFlagRefused = (error: unknown): boolean => /shebang|near '#'/.test(safeText(error));

/** A cluster runs no script on a slot while only some of the script's keys have moved. */
export const isSlotMoving = (error: unknown): boolean => safeText(error).includes("TRYAGAIN");

export const isTooLarge = (error: unknown): boolean => /request size exceeded/.test(safeText(error));

export function toUnavailable(error: unknown): RedisUnavailableError {
  const text = safeText(error);
  const [, reason, summary = "Redis gave no usable answer"] =
    LASTING_FAILURES.find(([pattern]) => pattern.test(text)) ?? [];
  return new RedisUnavailableError(`${summary}: ${text}`, reason, { cause: new Error(text) });
}

/** Whether Redis could not be reached, or could not keep up. */
export const isOutage = (error: unknown): boolean =>
  error instanceof RedisUnavailableError && (error.reason === "unreachable" || error.reason === "slow");

/** An outage may pass, and so may a full database. */
export const mayPass = (error: unknown): boolean =>
  isOutage(error) || (error instanceof RedisUnavailableError && /OOM|capacity/.test(error.message));

/** Whether a caller that has chosen to go on without Redis may do so. A wrong setting must never be hidden. */
export const mayGoWithout = (error: unknown): boolean =>
  error instanceof RedisUnavailableError &&
  (error.getResponse !== undefined || error.reason === "quota" || error.reason === "subrequests");
