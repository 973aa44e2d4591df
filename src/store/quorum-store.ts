import { InvalidArgumentError } from "../core/errors.js";
import { keepAlive } from "../core/platform.js";
import { mayPass } from "../redis/failures.js";
import type { Step } from "../redis/step.js";
import { type Retry, retryInBackground } from "../util/backoff.js";
import { refuse } from "../util/input.js";
import type { Poll } from "../util/poll.js";
import { sleep } from "../util/time.js";
import { elect } from "./election.js";
import { type Grant, type Hold, type HoldKey, shortest } from "./hold.js";
import type { Attempt, Extension, Freed, LockInfo, LockStore, NamePage, Refusal, Way } from "./lock-store.js";
import { majority } from "./majority.js";
import { withMembers } from "./member.js";
import { extendAndRestore } from "./restore.js";
import type { SingleStore } from "./single-store.js";

const SCAN_DONE = "x";
/** Time enough for the retries of a vote that failed. */
const LATE_VOTE_MS = 1000;

/** Any live holder is known to some node of any majority, so this shows every holder that any of them knows. */
function merged(views: LockInfo[]): LockInfo {
  // A slow node may have missed a re-entry. The fullest view comes last and wins.
  const seen = views.flatMap(({ holders }) => holders).sort((a, b) => a.token - b.token || a.holds - b.holds);
  const byToken = new Map(seen.map((holder) => [holder.token, holder]));
  return { holders: [...byToken.values()], waiters: Math.max(...views.map(({ waiters }) => waiters)) };
}

/** A hold that is left on one node excludes nobody, but it slows those who queue there, and costs them a vote. */
async function releaseLater(node: SingleStore, hold: Hold): Promise<void> {
  const retry: Retry = (patienceMs) =>
    node.release(hold, { kind: "leftover", patienceMs }, true).then(() => false, mayPass);
  // A node that stays silent for a whole lease has nothing to free, so a lasting outage costs no more.
  const { health } = node.database();
  if (health.silentMs > hold.ttlMs) await sleep(LATE_VOTE_MS);
  await retryInBackground(retry, { tries: 4, withinMs: hold.ttlMs - health.silentMs });
}

/** Redlock: the same steps on independent databases, with a majority deciding. */
export class QuorumStore implements LockStore {
  readonly requestsPerStep: number;
  /** A try that overtook a release on one database would split the vote. */
  readonly keepsOrder = false;
  readonly #nodes: SingleStore[];

  constructor(nodes: SingleStore[]) {
    this.#nodes = nodes;
    this.requestsPerStep = nodes.length;
  }

  get isDown(): boolean {
    return this.#nodes.filter(({ isDown }) => isDown).length >= this.#nodes.length / 2;
  }

  steer(signal: AbortSignal | undefined): Promise<void> {
    return (this.#nodes[0] as SingleStore).steer(signal);
  }

  assertSingle(feature: string): never {
    throw new InvalidArgumentError(feature, "needs a single database: a quorum cannot make it safe.");
  }

  database(feature: string): never {
    this.assertSingle(feature);
  }

  try(way: Way, attempt: Attempt, poll: Poll & Step): Promise<Grant | Refusal> {
    if (way.by === "queue" && way.fair) this.assertSingle("fair");
    if (way.spec.limit) this.assertSingle("limit");
    return withMembers(this.#nodes, (members) => elect(members, way, attempt, poll));
  }

  extend(hold: Hold, by: Extension, step?: Step): Promise<Grant> {
    return withMembers(this.#nodes, (members) => extendAndRestore(members, hold, by, step));
  }

  async release(hold: Hold, step?: Step): Promise<number | undefined> {
    const released = this.#ask((node) =>
      node.release(hold, step, true).catch((error) => {
        // Without a majority, it is the caller that tries again.
        if (mayPass(error)) keepAlive(released.then(() => releaseLater(node, hold)));
        throw error;
      }),
    );
    return (await released)[0];
  }

  async downgrade(hold: Hold): Promise<Grant> {
    return shortest(await this.#ask((node) => node.downgrade(hold, true)));
  }

  async handOff(hold: Hold, ttlMs: number): Promise<void> {
    await this.#ask((node) => node.handOff(hold, ttlMs, true));
  }

  async giveBack(hold: HoldKey, ticket: Hold, step?: Step): Promise<number | undefined> {
    return (await this.#ask((node) => node.giveBack(hold, ticket, step)))[0];
  }

  async abandon(hold: HoldKey, step?: Step): Promise<void> {
    await this.#ask((node) => node.abandon(hold, step));
  }

  async inspect(space: string, names: string[]): Promise<LockInfo[]> {
    const views = await this.#ask((node) => node.inspect(space, names));
    return names.map((_, index) => merged(views.map((view) => view[index] as LockInfo)));
  }

  /** The cursor holds one cursor a database. The listing is complete once a majority's is. */
  async scan(space: string, prefix: string, cursor?: string): Promise<NamePage> {
    const cursors = cursor?.split("-") ?? this.#nodes.map(() => "0");
    if (cursors.length !== this.#nodes.length) refuse("cursor", "the cursor of an earlier page", cursor);
    const pages = await this.#ask(async (node, index) => {
      const page: NamePage =
        cursors[index] === SCAN_DONE ? { names: [] } : await node.scan(space, prefix, cursors[index]);
      return { ...page, index };
    });
    for (const page of pages) cursors[page.index] = page.cursor ?? SCAN_DONE;
    return {
      names: pages.flatMap(({ names }) => names),
      cursor: pages.some((page) => page.cursor) ? cursors.join("-") : undefined,
    };
  }

  async forceRelease(request: HoldKey, token: number): Promise<Freed | undefined> {
    return (await this.#ask((node) => node.forceRelease(request, token))).find(Boolean);
  }

  /** Resolves with the answers of the first majority. The slower nodes are still told. */
  #ask<T>(ask: (node: SingleStore, index: number) => Promise<T>): Promise<T[]> {
    return withMembers(this.#nodes, (members) => {
      const answers = members.map(ask);
      keepAlive(Promise.allSettled(answers));
      return majority(answers);
    });
  }
}
