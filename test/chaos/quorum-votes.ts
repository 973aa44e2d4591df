import type { RedisClient } from "../../src/index.js";
import { connect } from "./channel.js";
import { trueTime } from "./history.js";
import { QUORUM, TIMEOUT_MS } from "./order.js";

/** Clients for one call on the quorum. `nodes` gives those that have granted its lease, and missed no step since. */
export function notingVotes(): { redis: RedisClient[]; nodes(): number[]; onEntry(): void } {
  const votes = QUORUM.map((node) => ({ node, isHeld: false, hasMissed: false, unanswered: 0 }));
  let hasEntered = false;
  return {
    redis: votes.map((vote) => ({
      async exec(command) {
        const [isLater, sentAt] = [hasEntered, trueTime()];
        vote.unanswered++;
        let reply = "";
        try {
          reply = String(await connect(vote.node).exec(command));
          return reply;
        } finally {
          vote.unanswered--;
          const isInTime = trueTime() - sentAt < TIMEOUT_MS;
          if (!isLater) vote.isHeld = reply.startsWith("held");
          else vote.hasMissed ||= !(isInTime && /^(held|released)/.test(reply));
        }
      },
    })),
    nodes: () =>
      votes.filter((vote) => vote.isHeld && !vote.hasMissed && vote.unanswered === 0).map(({ node }) => node),
    onEntry() {
      hasEntered = true;
    },
  };
}
