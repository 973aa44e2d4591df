/**
 * One poll for a quorum's lock. The first goes to every node, and wins at once if the lock is free. Waiters that
 * went on like that would split the vote on every try. So they queue on one node, the gate, which is the first in
 * the list that answers. Only the caller that the gate admits goes on to ask the others.
 */
import { LeaseLostError, LockBusyError, RedisUnavailableError } from "../core/errors.js";
import { isControlFlow } from "../core/platform.js";
import type { Step } from "../redis/step.js";
import { newId } from "../util/ids.js";
import type { Poll } from "../util/poll.js";
import { ignore, sleep, within } from "../util/time.js";
import { Ballot, patienceFor } from "./ballot.js";
import type { Grant } from "./hold.js";
import { type Attempt, isInDoubt, type Refusal, type Way } from "./lock-store.js";
import type { SingleStore } from "./single-store.js";

/** Without a limit, callers that disagree on which node is the gate could each hold their own gate for ever. */
const MOST_POLLS_PAST_THE_GATE = 3;
const HEAD_OF_THE_QUEUE = 1;
/** The gate may have missed the end of a hold, so the first waiters behind an old hold ask the other nodes too. */
const [DOUBTED_AFTER_MS, DOUBTING_PLACES] = [500, 2];
const LONGEST_SLEEP_MS = 1200;

interface Election {
  nodes: SingleStore[];
  way: Way;
  poll: Poll & Step;
}

const isRefusal = (answer: Grant | Refusal | undefined): answer is Refusal =>
  answer !== undefined && "next" in answer;

function refusalAs(refusal: Refusal, next: Attempt): Refusal {
  const { heldMs = 0, places = 0 } = refusal.obstacle ?? {};
  const delayMs = Math.min(refusal.delayMs, LONGEST_SLEEP_MS);
  const doubtsGate = heldMs + delayMs > DOUBTED_AFTER_MS && places < DOUBTING_PLACES;
  // A second poll beside the first could give up the id with which the first has just won.
  return { ...refusal, delayMs, next: { ...next, echoMs: 0, doubtsGate } };
}

function withdraw({ way, poll }: Election, ballot: Ballot, { id }: Attempt): Promise<void> {
  const key = { ...(way.by === "reentry" ? way.outer : way.spec), id };
  // A ticket that was only lent must be there for its next taker.
  const lent = way.by === "ticket" && way.loanMs > 0 && way.spec;
  return ballot.withdraw((node) => (lent ? node.giveBack(key, lent) : node.abandon(key)), poll.isLast);
}

/** Gives nothing if the lock is busy. */
async function grantFrom(election: Election, ballot: Ballot, attempt: Attempt): Promise<Grant | undefined> {
  try {
    return await ballot.won(election.poll);
  } catch (error) {
    if (error instanceof LockBusyError && ballot.answers.some(isRefusal)) return undefined;
    if (!isInDoubt(error) && !isControlFlow(error)) await withdraw(election, ballot, attempt);
    throw error;
  }
}

/** Gives nothing if the node is down or stalled. */
function askGate(
  { way, poll }: Election,
  gate: SingleStore,
  attempt: Attempt,
): Promise<Grant | Refusal | undefined> {
  return within<Grant | Refusal | undefined>(gate.try(way, attempt, poll), patienceFor(gate), ignore).catch(
    (error) => {
      if (error instanceof RedisUnavailableError) return undefined;
      throw error;
    },
  );
}

/** For a caller whose turn has come. It proposes the gate's token, which saves agreeing on one afterwards. */
async function passGate(election: Election, attempt: Attempt, atGate?: Grant): Promise<Grant | Refusal> {
  const { nodes, way, poll } = election;
  const first = { ...attempt, arrival: HEAD_OF_THE_QUEUE };
  const ballot = new Ballot(nodes, async (node, index) =>
    atGate && index === attempt.gate
      ? atGate
      : node.try(way, first, { ...poll, proposedToken: atGate?.hold.token }),
  );
  const grant = await grantFrom(election, ballot, attempt);
  if (grant) return grant;

  const refusal = ballot.answers.find(isRefusal) as Refusal;
  const pollsPastGate = (attempt.pollsPastGate ?? 0) + 1;
  if (!poll.isLast && pollsPastGate < MOST_POLLS_PAST_THE_GATE)
    return refusalAs(refusal, { ...attempt, pollsPastGate });
  await withdraw(election, ballot, attempt);
  return refusalAs(refusal, { ...attempt, id: newId(), pollsPastGate: 0 });
}

async function askAll(election: Election, attempt: Attempt): Promise<Grant | Refusal> {
  const { nodes, way, poll } = election;
  // Beyond the gate, a place that cannot be passed keeps newcomers from taking what the next in line will need.
  // A frugal waiter takes none: if that node became the gate, the lock would idle for all of its long sleep.
  const beyondGate = way.by === "queue" ? { ...way, fair: poll.leastSleepMs === 0 } : way;
  const ballot = new Ballot(nodes, (node, index) => node.try(index === 0 ? way : beyondGate, attempt, poll));
  const grant = await grantFrom(election, ballot, attempt);
  if (grant) return grant;

  await ballot.stragglers();
  const gate = ballot.answers.findIndex(Boolean);
  const atGate = ballot.answers[gate] as Grant | Refusal;
  if (!isRefusal(atGate) && !poll.isLast) return passGate(election, { ...attempt, gate }, atGate);
  // An id that has been withdrawn can win nothing more.
  const isSpent = poll.isLast || ballot.answers.some((answer) => answer && !isRefusal(answer));
  if (isSpent) await withdraw(election, ballot, attempt);
  const id = isSpent ? newId() : attempt.id;
  if (isRefusal(atGate)) return refusalAs(atGate, { ...atGate.next, id, gate });
  // The gate has admitted this last poll. Waiters on the other nodes cannot turn the caller away, but a holder can.
  const byHolder = ballot.answers.filter(isRefusal).find(({ next }) => next.firstPlaces === 0);
  return byHolder ?? passGate(election, { ...attempt, id });
}

/** Takers of one ticket race for a single node, so that they cannot split the vote and leave it to nobody. */
async function resumeThroughGate(election: Election, attempt: Attempt): Promise<Grant | Refusal> {
  const { nodes } = election;
  for (const [gate, node] of nodes.slice(0, Math.ceil(nodes.length / 2)).entries()) {
    const atGate = await askGate(election, node, attempt).catch((error) => {
      if (!(error instanceof LeaseLostError || error instanceof LockBusyError)) throw error;
      // Either the winner is on its way to the other nodes, or this node missed the ticket or its giving back.
      return sleep(Math.max(...nodes.map(patienceFor)), election.poll.signal).then(ignore);
    });
    if (atGate && !isRefusal(atGate)) return passGate(election, { ...attempt, gate }, atGate);
  }
  return askAll(election, attempt);
}

export async function elect(
  nodes: SingleStore[],
  way: Way,
  attempt: Attempt,
  asked: Poll & Step,
): Promise<Grant | Refusal> {
  const election: Election = { nodes, way, poll: { ...asked, kind: asked.kind ?? "vote" } };
  if (way.by === "ticket") return resumeThroughGate(election, attempt);
  const gate = attempt.doubtsGate ? undefined : nodes[attempt.gate ?? -1];
  const answer = gate && (await askGate(election, gate, attempt));
  if (!answer) return askAll(election, attempt);
  return isRefusal(answer) ? refusalAs(answer, answer.next) : passGate(election, attempt, answer);
}
