/** The ways to come by a hold on one database: queue for it, re-enter it, or resume it. */
import { InvalidArgumentError, LockBusyError } from "../errors.js";
import type { Database } from "../redis/database.js";
import { escapeText } from "../redis/keys.js";
import type { Reply } from "../redis/reply.js";
import type { Script } from "../redis/script.js";
import * as scripts from "../redis/scripts/lock.generated.js";
import { abandon, callFor, lost, readGrant } from "./commands.js";
import { describeName, type Hold, type Share, type Want } from "./hold.js";
import { type LockRequest, upgradeRefused } from "./options.js";
import type { Answer, Contender } from "./waiting.js";

const modeLetter = (share: Share): string => (share.limit ? "p" : share.mode.charAt(0));

function full(want: Want): never {
  throw new LockBusyError(
    `Lock ${describeName(want.name)} has 2,000 holders and waiters, the most it takes.`,
    1000,
  );
}

function otherLimit(reply: Reply): never {
  const limit = reply.integer() || "none";
  throw new InvalidArgumentError("limit", `must agree with the lock's holders, whose limit is ${limit}.`);
}

export function queueFor(db: Database, { want, label, fair, sharedId }: LockRequest, id: string): Contender {
  const asked = [modeLetter(want), want.permits, want.limit, want.ttlMs, escapeText(label), +fair];
  let arrival = 0;
  let polls = 0;
  return {
    canStartOver: true,
    poll(poll) {
      const timing = [poll.waitMs, Math.round(poll.waitedMs), db.roundTripMs, Math.random().toFixed(3)];
      const args = [...asked, arrival, ...timing, ++polls, +poll.isLast, sharedId ? 1 : 0];
      return db.run<Answer>(scripts.acquire, callFor(db, { ...want, id }, args, poll), {
        held: (reply) => ({ grant: readGrant(reply, want, id) }),
        refused(reply) {
          const delayMs = reply.integer();
          arrival = reply.integer();
          return { delayMs, from: reply.sentAt };
        },
        full: () => full(want),
        "other-limit": otherLimit,
        lost,
      });
    },
    abandon: () => abandon(db, { ...want, id }),
  };
}

function takeAtOnce(
  db: Database,
  script: Script,
  want: Want,
  id: string,
  args: (string | number)[],
): Contender {
  return {
    canStartOver: false,
    poll: (poll) =>
      db.run<Answer>(script, callFor(db, { ...want, id }, args, poll), {
        held: (reply) => ({ grant: readGrant(reply, want, id) }),
        full: () => full(want),
        upgrade() {
          throw upgradeRefused();
        },
        lost,
      }),
    abandon: () => abandon(db, { ...want, id }),
  };
}

/** The new hold spans all that the outer one has, however little was asked for. */
export function reenter(db: Database, outer: Hold, want: Want, id: string): Contender {
  const args = [outer.id, outer.token, want.ttlMs, modeLetter(want)];
  return takeAtOnce(db, scripts.reenter, { ...outer, ttlMs: want.ttlMs }, id, args);
}

export function resume(db: Database, ticket: Hold, id: string): Contender {
  return takeAtOnce(db, scripts.resume, ticket, id, [ticket.id, ticket.token, ticket.ttlMs]);
}
