/** `once` and `singleFlight` in separate steps, for a caller that runs its work elsewhere and carries the claim. */
import type { Client } from "../../client/client.js";
import { InvalidArgumentError, LeaseLostError } from "../../core/errors.js";
import { carriedLease } from "../../guards/carried.js";
import { askForClaim } from "../../guards/claim.js";
import { CLAIM, guardClient } from "../../guards/claim-space.js";
import { type GuardKey, readKey } from "../../guards/keys.js";
import type { OnceOptions, Remembered } from "../../guards/once.js";
import { readClaimRequest, readRemember } from "../../guards/options.js";
import { completionOf, loadFailureOf, type Result } from "../../guards/record.js";
import { errorFor, readStaleFor } from "../../guards/single-flight.js";
import { assertReleased } from "../../lease/ending.js";
import { toHandle } from "../../store/handle.js";
import { readPeriod } from "../../util/input.js";
import { decodeValue, tryEncodeValue } from "../../util/values.js";
import { type Standing, standingOf } from "./locks.js";

interface ClaimOrder extends Pick<OnceOptions, "ttl" | "wait" | "label" | "signal"> {
  key: GuardKey;
  space: "once" | "flight";
  takesStale?: boolean | undefined;
}

interface CompleteOrder {
  claim: string;
  value?: unknown;
  remember?: string | undefined;
  cacheFor?: string | undefined;
  staleFor?: string | undefined;
}

export async function claim(
  client: Client,
  { space, key, takesStale = false, ...options }: ClaimOrder,
): Promise<({ status: "claimed"; claim: string } & Standing) | Remembered<unknown>> {
  const guard = guardClient(client, space);
  const name = readKey(key);
  const answer = await askForClaim(guard, { ...readClaimRequest(guard, name, options), takesStale });
  if ("hold" in answer)
    return { status: "claimed", claim: toHandle(CLAIM, answer.hold), ...standingOf(answer) };
  if (answer.status !== "stored") throw errorFor(name, answer);
  // Only plain JSON can go out as JSON and stay what it was.
  return answer.payload ? { status: "replayed", value: decodeValue(answer.payload) } : { status: "done" };
}

function resultOf(isCached: boolean, { value, remember, cacheFor, staleFor }: CompleteOrder): Result {
  const [wrong, right] = isCached ? (["remember", "cacheFor"] as const) : (["cacheFor", "remember"] as const);
  if ({ remember, cacheFor }[wrong] !== undefined) {
    throw new InvalidArgumentError(wrong, `is not for this kind of claim, which takes \`${right}\`.`);
  }
  if (!isCached && staleFor !== undefined)
    throw new InvalidArgumentError("staleFor", "is only for `singleFlight`.");
  const keepMs = isCached ? readPeriod("cacheFor", cacheFor) : readRemember(remember);
  const payload = tryEncodeValue(value) ?? "";
  return {
    payload,
    extra: "",
    keepMs: isCached && !payload ? 0 : keepMs,
    staleMs: payload ? readStaleFor(staleFor) : 0,
  };
}

/** Resolves to whether the value was stored along with the record of the run. */
export async function complete(client: Client, order: CompleteOrder): Promise<boolean> {
  const active = carriedLease(client, CLAIM, order.claim);
  const result = resultOf(active.hold.space === "flight", order);
  let cut: string | undefined;
  const completion = completionOf(client, active.hold, result, (what) => {
    cut = what;
  });
  assertReleased(await active.end(completion));
  if (cut === "invalidated") throw new LeaseLostError("forced");
  return result.payload !== "" && !cut;
}

export async function fail(client: Client, claim: string): Promise<void> {
  const active = carriedLease(client, CLAIM, claim);
  const { hold } = active;
  assertReleased(await active.end(hold.space === "flight" ? loadFailureOf(client, hold) : undefined));
}
