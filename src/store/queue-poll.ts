/** A poll for a lock, as `lua/include/turn.lua` takes and answers it. */
import { InvalidArgumentError, LockBusyError } from "../core/errors.js";
import type { Database } from "../redis/database.js";
import { escapeText, unescapeText } from "../redis/keys.js";
import type { Readers, Reply } from "../redis/reply.js";
import type { Poll } from "../util/poll.js";
import type { Attempt, Refusal, Way } from "./lock-store.js";
import { describeName, type LockSpec, namesOf } from "./spec.js";
import { modeLetter } from "./wire.js";

export function pollArgs(
  db: Database,
  { spec, label, fair }: Omit<Way & { by: "queue" }, "by">,
  attempt: Attempt,
  {
    waitMs,
    waitedMs,
    leastSleepMs,
    isLast,
    proposedToken = 0,
  }: Poll & { proposedToken?: number | undefined },
) {
  const { space, name, ttlMs, limit, permits } = spec;
  const { id, ownsId, arrival, firstPlaces, polls } = attempt;
  const asked = {
    space,
    name,
    id,
    ttlMs,
    limit,
    permits,
    mode: modeLetter(spec),
    label: escapeText(label),
    fair,
  };
  const place = { ownsId, arrival, firstPlaces, polls: polls + 1, proposedToken };
  const timing = {
    waitMs,
    waitedMs,
    leastSleepMs,
    isLast,
    roundTripMs: db.health.roundTripMs,
    jitter: Math.random(),
  };
  return Object.assign(asked, place, timing);
}

export function refuseFull({ name }: LockSpec): never {
  const message = `Lock ${describeName(name)} has 2,000 holders and waiters, the most it takes.`;
  throw new LockBusyError(message, 1000, { lock: name });
}

function refuseOtherLimit(reply: Reply): never {
  const limit = reply.integer() || "none";
  throw new InvalidArgumentError(
    "limit",
    `must be given by all callers or by none. The holders' limit is ${limit}.`,
  );
}

function readRefusal(reply: Reply, spec: LockSpec, attempt: Attempt): Refusal {
  const [delayMs, echoMs] = [reply.integer(), reply.integer()];
  const [arrival, places] = [reply.integer(), reply.integer()];
  const firstPlaces = attempt.polls === 0 ? places : attempt.firstPlaces;
  return {
    delayMs,
    from: reply.sentAt,
    next: { ...attempt, arrival, firstPlaces, echoMs },
    blockedBy: unescapeText(reply.text()),
    obstacle: {
      name: namesOf(spec.name)[reply.integer() - 1] ?? "",
      heldMs: reply.integer(),
      retryAfterMs: reply.integer(),
      places,
    },
    soundsAlarm: reply.integer() === 1,
  };
}

export const refusalReaders = (spec: LockSpec, attempt: Attempt): Readers<Refusal> => ({
  refused: (reply) => readRefusal(reply, spec, attempt),
  full: () => refuseFull(spec),
  "other-limit": refuseOtherLimit,
});
