import { type Answer, waitForGrant } from "../acquire/attempt.js";
import { isHeldByEnclosingCall } from "../acquire/reentry.js";
import type { Client } from "../client/client.js";
import { LoadFailedError, LockBusyError } from "../core/errors.js";
import { keepAlive } from "../core/platform.js";
import type { Completion } from "../lease/last-step.js";
import { lentLeaseOf } from "../lease/lease.js";
import { keep, run } from "../lease/run.js";
import { ran } from "../lease/streams.js";
import type { Work } from "../lease/types.js";
import { escapeText, unescapeText } from "../redis/keys.js";
import * as scripts from "../redis/scripts/guards.generated.js";
import type { Grant, Hold } from "../store/hold.js";
import { describeName } from "../store/spec.js";
import { callFor, grantReaders, releaseReaders } from "../store/wire.js";
import { type Duration, readDuration, readFunction, readOptions } from "../util/input.js";
import { pollDelayMs } from "../util/poll.js";
import { ownRunError } from "./claim.js";
import { type GuardKey, readKey } from "./keys.js";
import { type ClaimRequest, GUARD_OPTIONS, type GuardOptions, readClaimRequest } from "./options.js";
import { peek } from "./records.js";
import { enclosingTokens } from "./steps.js";

export interface DebounceOptions extends GuardOptions {
  /** How long there must be no further call before the last one runs: up to 1 h. */
  quietFor: Duration;
  /** How long this call waits for quiet before it runs anyway. Default: `quietFor` plus the client's `wait`. */
  wait?: Duration | undefined;
  /** Aborts the wait. */
  signal?: AbortSignal | undefined;
}

export type DebounceResult<T> =
  | { status: "ran"; value: T }
  /** A run that began after this call has finished. */
  | { status: "superseded" };

/** `request.waitMs` bounds only the wait for quiet. By default a caller outlasts the run under way, and the next. */
export function waitForQuiet(
  client: Client,
  request: ClaimRequest,
  quietMs: number,
  longestMs = request.waitMs + 2 * (request.maxHoldMs + request.spec.ttlMs),
): Promise<Grant | undefined> {
  const db = client.store.database("debounce");
  const { spec, label, waitMs } = request;
  return waitForGrant<undefined>(
    client,
    { ...request, waitMs: longestMs },
    {
      canStartOver: true,
      async ask(attempt, poll) {
        const hold = { ...spec, ...attempt };
        const patienceMs = Math.ceil(waitMs - poll.waitedMs);
        const args = {
          ...hold,
          label: escapeText(label),
          leastSleepMs: poll.leastSleepMs,
          isLastPoll: poll.isLast,
          quietMs,
          patienceMs,
          backoffMs: Math.ceil(pollDelayMs(poll)),
        };
        return db.run<Answer<undefined>, typeof args>(scripts.debounce, callFor(db, args, poll), {
          ...grantReaders({ ...spec, id: attempt.id }),
          superseded: () => ({ outcome: undefined }),
          failed() {
            throw new LoadFailedError(
              `The work of ${describeName(spec.name)} failed in another call, and so did a second try.`,
            );
          },
          later: (reply) => ({
            delayMs: reply.integer(),
            from: reply.sentAt,
            next: { ...attempt, arrival: reply.integer() },
            blockedBy: unescapeText(reply.text()),
            isExpected: patienceMs > 0,
          }),
          full() {
            throw new LockBusyError(`Key ${describeName(spec.name)} has 2,000 callers waiting.`, 1000, {
              lock: spec.name,
            });
          },
        });
      },
    },
  );
}

export function endOfDebounce({ store }: Client, hold: Hold, hasFinished: boolean): Completion {
  const db = store.database("debounce");
  return (options) =>
    db.run(scripts.endDebounce, callFor(db, { ...hold, hasFinished }, options), releaseReaders);
}

export async function debounce<T>(
  client: Client,
  key: GuardKey,
  fn: Work<T>,
  given: DebounceOptions,
): Promise<DebounceResult<T>> {
  const { quietFor, ...options } = readOptions(given, ["quietFor", "signal", ...GUARD_OPTIONS]);
  const request = readClaimRequest(client, readKey(key), options);
  const quietMs = readDuration("quietFor", quietFor, ["1ms", "1h"]);
  if (options.wait === undefined) request.waitMs = quietMs + client.defaults.waitMs;
  readFunction("fn", fn);

  async function runIfLast(): Promise<DebounceResult<T>> {
    // The enclosing run may be on another database, which only a look can tell.
    if (isHeldByEnclosingCall(client, request.spec)) {
      const seen = await peek(client, key, { kind: "debounce" });
      if (seen.status === "running" && enclosingTokens(client.space).includes(seen.token))
        throw ownRunError(request.spec);
    }
    const grant = await waitForQuiet(client, request, quietMs);
    if (!grant) return { status: "superseded" };
    const covered = await keep(client, grant, request);
    const value = await run(covered, {
      work: () => fn(lentLeaseOf(covered, request.spec.name)),
      finish: ({ failure }) => endOfDebounce(client, grant.hold, !failure),
    });
    return ran(value);
  }
  return keepAlive(runIfLast(), request.waitUntil);
}
