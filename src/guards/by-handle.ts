/** `once` and `singleFlight` in separate steps, for a caller that runs its work elsewhere and carries the claim. */
import { InvalidArgumentError, LockBusyError } from "../errors.js";
import type { Backend } from "../lock/backend.js";
import { type Attempt, endHold, type Standing, standingOf } from "../lock/by-handle.js";
import { fromHandle, toHandle } from "../lock/handle.js";
import { readPeriod } from "../util/input.js";
import { encodeValue } from "../util/values.js";
import * as commands from "./commands.js";
import { payloadToRemember, type Remembered, readRemember, rememberedFrom } from "./once.js";
import { type GuardOptions, readClaimRequest } from "./options.js";

interface ClaimOrder extends Pick<GuardOptions, "ttl" | "wait"> {
  key: string;
  space: "once" | "flight";
}

interface CompleteOrder {
  claim: string;
  value?: unknown;
  remember?: string | undefined;
  cacheFor?: string | undefined;
}

export async function claim(
  backend: Backend,
  { space, key, ...options }: ClaimOrder,
  attempt: Attempt,
): Promise<({ status: "claimed"; claim: string } & Standing) | Remembered<unknown>> {
  const answer = await commands.claim(backend, {
    ...readClaimRequest(space, key, options, backend.defaults),
    ...attempt,
  });
  if ("hold" in answer)
    return { status: "claimed", claim: toHandle("claim", answer.hold), ...standingOf(answer) };
  if (answer.status === "stored") return rememberedFrom(answer.payload);
  throw new LockBusyError(
    "Another run has the key.",
    answer.status === "running" ? answer.retryAfterMs : 1000,
  );
}

function resultOf(isCached: boolean, { value, remember, cacheFor }: CompleteOrder): commands.Result {
  const [wrong, right] = isCached ? (["remember", "cacheFor"] as const) : (["cacheFor", "remember"] as const);
  if ({ remember, cacheFor }[wrong] !== undefined) {
    throw new InvalidArgumentError(wrong, `is not for this kind of claim, which takes \`${right}\`.`);
  }
  return isCached
    ? { payload: encodeValue(value), keepMs: readPeriod("cacheFor", cacheFor) }
    : { payload: payloadToRemember(value), keepMs: readRemember(remember) };
}

/** Resolves to whether the value was stored along with the record of the run. */
export async function complete(backend: Backend, order: CompleteOrder): Promise<boolean> {
  const hold = fromHandle("claim", order.claim);
  const result = resultOf(hold.space === "flight", order);
  await endHold(backend, hold, commands.complete(backend, hold, result));
  return result.payload !== "";
}

export async function fail(backend: Backend, handle: string): Promise<void> {
  const hold = fromHandle("claim", handle);
  await endHold(backend, hold, backend.release(hold));
}
