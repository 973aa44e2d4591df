/** Redlock: the same scripts on independent databases, with a majority deciding. */
import { LockBusyError } from "../errors.js";
import type { Database } from "../redis/database.js";
import { newId } from "../util/ids.js";
import { now } from "../util/time.js";
import { adoptToken } from "./commands.js";
import { type Grant, validUntil } from "./hold.js";
import { majority } from "./majority.js";
import { type Answer, backoffMs, type Contender, type Poll } from "./waiting.js";

export type ContenderOn = (db: Database, id: string) => Contender;

/** A lease is good only for as long as it is good on the whole majority. */
export const shortest = (grants: Grant[]): Grant =>
  grants.reduce((a, b) => (validUntil(a.reading) <= validUntil(b.reading) ? a : b));

interface Ballot {
  db: Database;
  contender: Contender;
  state: "open" | "granted" | "refused";
}

async function vote(ballot: Ballot, poll: Poll): Promise<Grant> {
  // Nodes would disagree on the order of a queue, so each poll is a single try. One timeout is kept for the token.
  const answer = await ballot.contender.poll({ ...poll, isLast: true, timeouts: 2 });
  ballot.state = "grant" in answer ? "granted" : "refused";
  if ("grant" in answer) return answer.grant;
  throw new LockBusyError("The node refused.", 0);
}

async function elect(ballots: Ballot[], poll: Poll): Promise<Grant> {
  const votes = ballots.map((ballot) => ({ db: ballot.db, grant: vote(ballot, poll) }));
  const granted = await majority(votes.map(({ grant }) => grant));
  const token = Math.max(...granted.map(({ hold }) => hold.token));
  // Slower nodes adopt the token as they answer, so the lease can outlive the loss of a faster one.
  const adopted = votes.map(async ({ db, grant }) => {
    const own = await grant;
    return own.hold.token === token ? own : adoptToken(db, own.hold, token);
  });
  return shortest(await majority(adopted));
}

export function quorumContender(databases: readonly Database[], contenderOn: ContenderOn): Contender {
  const newBallots = (id = newId()): Ballot[] =>
    databases.map((db) => ({ db, contender: contenderOn(db, id), state: "open" }));
  let ballots = newBallots();

  /** Tells every node that has not refused, and waits only for those known to have granted. */
  async function abandon(): Promise<void> {
    const withdrawals = ballots.map(({ contender, state }) => {
      const withdrawal = state === "refused" ? undefined : contender.abandon();
      return state === "granted" ? withdrawal : undefined;
    });
    ballots = [];
    await Promise.all(withdrawals);
  }

  return {
    canStartOver: ballots.every(({ contender }) => contender.canStartOver),
    async poll(poll): Promise<Answer> {
      if (ballots.length === 0) ballots = newBallots();
      try {
        return { grant: await elect(ballots, poll) };
      } catch (error) {
        await abandon();
        if (error instanceof LockBusyError) return { delayMs: Math.round(backoffMs(poll)), from: now() };
        throw error;
      }
    },
    abandon,
  };
}
