/** `onceEach` in two steps. Each item has its own outcome, and all of them share their requests to Redis. */
import type { Client } from "../../src/client/client.js";
import { InvalidArgumentError, LockBusyError, RedisUnavailableError } from "../../src/core/errors.js";
import { SPACES } from "../../src/core/spaces.js";
import { problemForThrown } from "../failures.js";
import { Id, type ProblemBody } from "../schemas.js";
import { type ClaimAnswer, type ClaimOrder, claimName, prepareClaim } from "./claims.js";
import { carriedClaim, complete, fail } from "./completions.js";

type Failed = { status: "failed"; problem: ProblemBody };
type Running = { status: "running"; retryAfterMs: number };

interface Outcome {
  claim: string;
  value?: unknown;
  failed?: boolean | undefined;
}

/** If Redis answered for no item, the whole request fails, so that the caller's usual retry applies. */
async function outcomesOf<T>(items: Promise<T>[]): Promise<(T | Failed)[]> {
  const settled = await Promise.allSettled(items);
  const errors = settled.flatMap((each) => (each.status === "rejected" ? [each.reason] : []));
  const outage = errors.find((error) => error instanceof RedisUnavailableError);
  if (outage && errors.length === items.length) throw outage;
  return Promise.all(
    settled.map(async (each) =>
      each.status === "fulfilled"
        ? each.value
        : { status: "failed" as const, problem: (await problemForThrown(each.reason).json()) as ProblemBody },
    ),
  );
}

function asRunning(error: unknown): Running {
  if (error instanceof LockBusyError) return { status: "running", retryAfterMs: error.retryAfterMs };
  throw error;
}

/** The route lets any key through, so that a bad one fails only its own item. */
function readItemKey(key: unknown): unknown {
  const issue = Id.safeParse(key).error?.issues[0];
  if (issue) throw new InvalidArgumentError("key", `${issue.message}.`);
  return key;
}

export async function claimEach(
  client: Client,
  { keys, ...order }: ClaimOrder & { keys: unknown[] },
): Promise<(ClaimAnswer | Running | Failed)[]> {
  const prepared = prepareClaim(client, order);
  const firsts = new Map<string, Promise<ClaimAnswer | Running>>();

  async function claimKey(key: unknown): Promise<ClaimAnswer | Running> {
    const name = prepared.nameOf(readItemKey(key));
    // Under an `Idempotency-Key`, a key that is listed twice would pass for a retry, and be claimed twice.
    const first = firsts.get(name);
    if (first)
      return first.then((answer) =>
        answer.status === "claimed" ? { status: "running", retryAfterMs: answer.remainingMs } : answer,
      );
    const answer = claimName(prepared, name).catch(asRunning);
    firsts.set(name, answer);
    return answer;
  }
  return outcomesOf(keys.map(claimKey));
}

export function completeEach(
  client: Client,
  { claims, remember }: { claims: Outcome[]; remember?: string | undefined },
): Promise<({ status: "stored" | "done" | "released" } | Failed)[]> {
  async function end({ claim, value, failed }: Outcome): Promise<{ status: "stored" | "done" | "released" }> {
    const active = carriedClaim(client, claim);
    if (active.hold.space !== SPACES.once && active.hold.space !== SPACES.webhook)
      throw new InvalidArgumentError("claim", 'must be of the kind "once" or "webhook" to be in a batch.');
    return failed ? fail(active).then(() => ({ status: "released" })) : complete(active, { value, remember });
  }
  return outcomesOf(claims.map(end));
}
