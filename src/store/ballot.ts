import { LockBusyError } from "../core/errors.js";
import { keepAlive } from "../core/platform.js";
import * as scripts from "../redis/scripts/lock.generated.js";
import type { Step } from "../redis/step.js";
import { ignore, now, within } from "../util/time.js";
import { type Grant, type Hold, shortest } from "./hold.js";
import type { Refusal } from "./lock-store.js";
import { majority } from "./majority.js";
import type { SingleStore } from "./single-store.js";
import { grantReaders } from "./wire.js";

const adoptToken = (node: SingleStore, hold: Hold, chosen: number, { onSend }: Step): Promise<Grant> =>
  node.run(scripts.adoptToken, { ...hold, granted: hold.token, chosen }, grantReaders(hold), {
    kind: "brief",
    onSend,
  });

/** How long to wait for a node before going on without it. */
export const patienceFor = (node: SingleStore): number => 100 + 2 * node.database().health.roundTripMs;

/** One request for a hold, sent to every node of a quorum at once. */
export class Ballot {
  /** What each node has said so far. */
  readonly answers: (Grant | Refusal | undefined)[] = [];
  readonly #nodes: SingleStore[];
  readonly #votes: Promise<{ node: SingleStore; grant: Grant }>[];
  readonly #sentAt = now();

  constructor(nodes: SingleStore[], ask: (node: SingleStore, index: number) => Promise<Grant | Refusal>) {
    this.#nodes = nodes;
    this.#votes = nodes.map(async (node, index) => {
      const answer = await ask(node, index);
      this.answers[index] = answer;
      if ("hold" in answer) return { node, grant: answer };
      throw new LockBusyError("The node refused.", 0);
    });
  }

  /** Resolves once a majority has granted the hold under one token. */
  async won(step: Step): Promise<Grant> {
    const token = Math.max(...(await majority(this.#votes)).map(({ grant }) => grant.hold.token));
    // Slower nodes adopt the token as they answer, so the lease can outlive the loss of a faster one.
    const adopted = this.#votes.map(async (vote) => {
      const { node, grant } = await vote;
      return grant.hold.token === token ? grant : adoptToken(node, grant.hold, token, step);
    });
    // The lock is won, and a second ballot could choose a token that a slow adoption then replaces.
    return shortest(await majority(adopted, { hasRivals: false }));
  }

  /** Gives the nodes that are only slow the time to answer. */
  async stragglers(): Promise<void> {
    const patienceMs = Math.max(...this.#nodes.map(patienceFor)) - (now() - this.#sentAt);
    await within<unknown>(Promise.allSettled(this.#votes), patienceMs, ignore);
  }

  /** Waits only for the nodes that are known to have granted. A refusal of a last poll has withdrawn by itself. */
  async withdraw(takeBack: (node: SingleStore) => Promise<unknown>, wasLast: boolean): Promise<void> {
    const withdrawals = this.#nodes.map((node, index) => {
      const answer = this.answers[index];
      if (wasLast && answer && "next" in answer) return undefined;
      const withdrawal = keepAlive(takeBack(node).catch(ignore));
      return answer && "hold" in answer ? withdrawal : undefined;
    });
    await Promise.all(withdrawals);
  }
}
