/** A guard's last step, for a caller that carries the claim. */
import { stringToUint8Array } from "uint8array-extras";
import type { Client } from "../../src/client/client.js";
import { InvalidArgumentError, LeaseLostError } from "../../src/core/errors.js";
import { kindOf, SPACES } from "../../src/core/spaces.js";
import { carriedLease } from "../../src/guards/carried.js";
import { CLAIM } from "../../src/guards/claim-space.js";
import { endOfDebounce } from "../../src/guards/debounce.js";
import { readRemember } from "../../src/guards/options.js";
import { completionOf, loadFailureOf, type Result } from "../../src/guards/record.js";
import { readStaleFor } from "../../src/guards/single-flight.js";
import { WEBHOOK_REMEMBER } from "../../src/guards/webhook-ids.js";
import { toPayload } from "../../src/http/stored-response.js";
import type { ActiveLease } from "../../src/lease/active-lease.js";
import { assertReleased } from "../../src/lease/ending.js";
import type { Completion } from "../../src/lease/last-step.js";
import type { HandleKind } from "../../src/store/handle.js";
import { readPeriod } from "../../src/util/input.js";
import { tryEncodeValue } from "../../src/util/values.js";
import { isExact } from "../exact-numbers.js";

interface CompleteOrder {
  value?: unknown;
  remember?: string | undefined;
  cacheFor?: string | undefined;
  staleFor?: string | undefined;
}

/** A result is stored even after its claim has lapsed, so a made-up handle must reach no kind that is not served. */
const SERVED_CLAIM: HandleKind = {
  ...CLAIM,
  spaces: [SPACES.once, SPACES.singleFlight, SPACES.webhook, SPACES.debounce],
};

const PERIODS_BY_SPACE: Record<string, string[]> = {
  [SPACES.once]: ["remember"],
  [SPACES.webhook]: ["remember"],
  [SPACES.singleFlight]: ["cacheFor", "staleFor"],
};

export const carriedClaim = (client: Client, claim: string): ActiveLease =>
  carriedLease(client, SERVED_CLAIM, claim);

function assertPeriodsFit(space: string, order: CompleteOrder): void {
  for (const period of ["remember", "cacheFor", "staleFor"] as const) {
    if (order[period] === undefined || PERIODS_BY_SPACE[space]?.includes(period)) continue;
    throw new InvalidArgumentError(period, `is not for a claim of the kind "${kindOf(space)}".`);
  }
}

/** The stored response that `webhookGuard` replays: a 200, whose body is the value. */
function webhookPayload(json: string): string {
  const headers = new Headers({ "content-type": "application/json" });
  return toPayload(
    { status: 200, headers },
    json && json !== "undefined" ? stringToUint8Array(json) : undefined,
  );
}

/** `json` is empty for a value that cannot be kept. */
function resultOf(space: string, json: string, { remember, cacheFor, staleFor }: CompleteOrder): Result {
  if (space === SPACES.once) return { payload: json, extra: "", keepMs: readRemember(remember) };
  if (space === SPACES.webhook) {
    const keepMs = readRemember(remember ?? WEBHOOK_REMEMBER);
    return { payload: webhookPayload(json), barePayload: webhookPayload(""), extra: "", keepMs };
  }
  const periods = { keepMs: readPeriod("cacheFor", cacheFor), staleMs: readStaleFor(staleFor) };
  return { payload: json, extra: "", ...(json ? periods : { keepMs: 0 }) };
}

/** The status says whether the value was stored along with the record of the run. */
export async function complete(
  active: ActiveLease,
  order: CompleteOrder,
): Promise<{ status: "stored" | "done" }> {
  const { client, hold } = active;
  assertPeriodsFit(hold.space, order);
  if (hold.space === SPACES.debounce) {
    assertReleased(await active.end(endOfDebounce(client, hold, true)));
    return { status: "done" };
  }
  // Refusing the value would leave finished work with no record.
  const json = (isExact(order.value) && tryEncodeValue(order.value)) || "";
  const result = { ...resultOf(hold.space, json, order), details: hold.details ?? "" };
  let cut: string | undefined;
  const completion = completionOf(client, hold, result, (what) => {
    cut = what;
  });
  assertReleased(await active.end(completion));
  if (cut === "invalidated") throw new LeaseLostError("forced");
  return { status: json && !cut ? "stored" : "done" };
}

/** A failed `debounce` or `singleFlight` tells its waiters. Any other failed claim only frees the key. */
function failureOf({ client, hold }: ActiveLease): Completion | undefined {
  if (hold.space === SPACES.debounce) return endOfDebounce(client, hold, false);
  return hold.space === SPACES.singleFlight ? loadFailureOf(client, hold) : undefined;
}

export const fail = async (active: ActiveLease): Promise<void> =>
  assertReleased(await active.end(failureOf(active)));
