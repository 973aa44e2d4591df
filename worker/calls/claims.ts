/** A guard's first step, for a caller that runs its work elsewhere and carries the claim. */
import type { Client } from "../../src/client/client.js";
import { InvalidArgumentError } from "../../src/core/errors.js";
import { SPACES } from "../../src/core/spaces.js";
import { askForClaim } from "../../src/guards/claim.js";
import { CLAIM, guardClient } from "../../src/guards/claim-space.js";
import { waitForQuiet } from "../../src/guards/debounce.js";
import { detailsOf, otherInputError } from "../../src/guards/input.js";
import { idAsKey, readCacheKey, readGuardName, readKey, webhookName } from "../../src/guards/keys.js";
import { type ClaimRequest, readClaimRequest } from "../../src/guards/options.js";
import { AS_CODED_TEXT, type Shown, shown } from "../../src/guards/shown-values.js";
import { errorFor } from "../../src/guards/single-flight.js";
import { keptIn, type Stored } from "../../src/guards/stored-values.js";
import { readWebhookId } from "../../src/guards/webhook-ids.js";
import { toHandle } from "../../src/store/handle.js";
import type { Grant } from "../../src/store/hold.js";
import { type Duration, readDuration } from "../../src/util/input.js";
import { LONGEST_WAIT_MS, readCappedWait, type Standing } from "../schemas.js";
import { standingOf } from "./grants.js";

export interface ClaimOrder {
  kind?: "once" | "singleFlight" | "webhook" | "debounce" | undefined;
  name?: string | undefined;
  ttl?: Duration | undefined;
  label?: string | undefined;
  wait?: Duration | undefined;
  quietFor?: Duration | undefined;
  input?: unknown;
  takesStale?: boolean | undefined;
  signal: AbortSignal;
}

type Claimed = { status: "claimed"; claim: string } & Standing;

export type ClaimAnswer = Claimed | ({ status: "replayed" } & Shown) | { status: "done" };

export interface PreparedClaim {
  guard: Client;
  /** Checks a key, and gives the name that it is stored under. */
  nameOf(key: unknown): string;
  request: ClaimRequest;
}

const claimed = (grant: Grant, details?: string): Claimed => ({
  status: "claimed",
  claim: toHandle(CLAIM, { ...grant.hold, details }),
  ...standingOf(grant),
});

function remembered(stored: Stored): ClaimAnswer {
  const kept = keptIn(stored, AS_CODED_TEXT);
  const value = kept && "value" in kept && shown(kept.value);
  return value ? { status: "replayed", ...value } : { status: "done" };
}

/** Checks the options, for any number of keys. */
export function prepareClaim(client: Client, order: ClaimOrder): PreparedClaim {
  const { kind = "once", name, quietFor, input, takesStale = false, ...options } = order;
  // Either would otherwise be ignored, and the claim would be of another kind than was meant.
  if (name !== undefined && kind !== "webhook")
    throw new InvalidArgumentError("name", 'is only for the kind "webhook".');
  if (quietFor !== undefined && kind !== "debounce")
    throw new InvalidArgumentError("quietFor", 'is only for the kind "debounce".');
  if (input !== undefined && kind !== "once")
    throw new InvalidArgumentError("input", 'is only for the kind "once".');
  const readName = kind === "singleFlight" ? readCacheKey : readKey;
  const guard = guardClient(client, SPACES[kind]);
  const endpoint = kind === "webhook" && readGuardName(name);
  const wait = readCappedWait(options.wait ?? (kind === "singleFlight" ? "10s" : 0));
  return {
    guard,
    nameOf: (key) => (endpoint ? webhookName(endpoint, readWebhookId(key)) : readName(idAsKey(key))),
    request: { ...readClaimRequest(guard, kind, { ...options, wait }), takesStale },
  };
}

export async function claimName(
  { guard, request }: PreparedClaim,
  name: string,
  details = "",
): Promise<ClaimAnswer> {
  const answer = await askForClaim(guard, { ...request, details, spec: { ...request.spec, name } });
  if ("hold" in answer) return claimed(answer, details);
  if (answer.status === "mismatch" && details) throw otherInputError(name);
  if (answer.status !== "stored") throw errorFor(name, answer);
  // A webhook's record is an HTTP response, which only `guards/peek` shows, and only to the admin key.
  return guard.space === SPACES.webhook ? { status: "done" } : remembered(answer);
}

export async function claim(
  client: Client,
  { key, ...order }: ClaimOrder & { key: unknown },
): Promise<ClaimAnswer | { status: "superseded" }> {
  const prepared = prepareClaim(client, order);
  const name = prepared.nameOf(key);
  if (order.kind !== "debounce") return claimName(prepared, name, await detailsOf(order.input));

  const { guard, request } = prepared;
  const quietMs = readDuration("quietFor", order.quietFor, ["1ms", "30s"]);
  const waitMs =
    order.wait === undefined ? Math.min(quietMs + client.defaults.waitMs, LONGEST_WAIT_MS) : request.waitMs;
  const spec = { ...request.spec, name };
  const grant = await waitForQuiet(guard, { ...request, spec, waitMs }, quietMs, LONGEST_WAIT_MS);
  return grant ? claimed(grant) : { status: "superseded" };
}
