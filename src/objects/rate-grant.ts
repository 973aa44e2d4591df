/** A grant is its time in a limiter's log, and a digest that shows up one that was damaged or is another limiter's. */
import { idFor } from "../util/ids.js";
import { refuse } from "../util/input.js";

/** The grant of an answer that is not in the log, as in an outage. It has nothing to give back. */
export const UNRECORDED = "grant1.unrecorded";

/** `at` is empty in a receipt that release 0.3.0 stored. */
export const grantFor = async (logKey: string, at: string): Promise<string> =>
  at ? `grant1.${at}.${await idFor(logKey, at)}` : UNRECORDED;

export async function timeOfGrant(logKey: string, grant: unknown): Promise<number> {
  const at = typeof grant === "string" && /^grant1\.(\d{1,16})\./.exec(grant)?.[1];
  if (at && grant === (await grantFor(logKey, at))) return Number(at);
  return refuse("grant", "the `grant` of an allowed answer from a limiter with this name and `per`", grant);
}
