/** `once` and `singleFlight` in separate steps, for a caller that runs its work elsewhere and carries the claim. */
import type { Client } from "../client.js";
import { InvalidArgumentError, LockBusyError } from "../errors.js";
import { CLAIM, guardClient } from "../guards/client.js";
import * as commands from "../guards/commands.js";
import {
  type OnceOptions,
  payloadToRemember,
  type Remembered,
  readRemember,
  rememberedFrom,
} from "../guards/once.js";
import { readClaimRequest } from "../guards/options.js";
import { assertReleased } from "../lease/ending.js";
import { toHandle } from "../lease/handle.js";
import { readPeriod } from "../util/input.js";
import { encodeValue } from "../util/values.js";
import { lifecycleOf, release, type Standing, standingOf } from "./locks.js";

interface ClaimOrder extends Pick<OnceOptions, "ttl" | "wait" | "signal"> {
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
  client: Client,
  { space, key, ...options }: ClaimOrder,
): Promise<({ status: "claimed"; claim: string } & Standing) | Remembered<unknown>> {
  const guard = guardClient(client, space);
  const answer = await commands.claim(guard, readClaimRequest(guard, key, options));
  if ("hold" in answer)
    return { status: "claimed", claim: toHandle(CLAIM, answer.hold), ...standingOf(answer) };
  if (answer.status === "stored") return rememberedFrom(answer.payload);
  throw new LockBusyError(
    "Another run has the key.",
    answer.status === "running" ? answer.busy.retryAfterMs : 1000,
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
export async function complete(client: Client, order: CompleteOrder): Promise<boolean> {
  const lifecycle = lifecycleOf(client, CLAIM, order.claim);
  const result = resultOf(lifecycle.hold.space === "flight", order);
  assertReleased(await lifecycle.end(commands.completionOf(client, lifecycle.hold, result)));
  return result.payload !== "";
}

export const fail = (client: Client, claim: string): Promise<void> => release(client, claim, CLAIM);
