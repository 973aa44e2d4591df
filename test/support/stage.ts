import { createLocks } from "edgelock";
import { scriptFor } from "../../tooling/scripts.js";
import { tellingTime } from "./script-time.js";

/** Runs the real scripts on a clock that the test moves, and remembers each request so it can come again. */
export function stageOn(sites, { now = Date.now(), prefix = crypto.randomUUID() } = {}) {
  const stage = { now, sendsTwice: false, sent: [] };
  const pending = new Set();

  function deliver(site, [, sha, ...rest]) {
    const engine = tellingTime(
      (command) => site.command(...command),
      () => stage.now,
    );
    return engine(["EVAL", scriptFor(sha).parts.join(""), ...rest]);
  }

  const clientOf = (site) => ({
    exec(command) {
      const again = () => deliver(site, command);
      const answer = stage.sendsTwice ? again().then(again) : again();
      stage.sent.push(again);
      pending.add(answer);
      // Databases answer together, or a quorum would go on without one that the machine has stalled.
      return answer.finally(() => Promise.allSettled(pending)).finally(() => pending.delete(answer));
    },
  });

  return Object.assign(stage, {
    locks: createLocks({ redis: sites.map(clientOf), prefix, timeout: "1min" }),
    /** A quorum answers before its last node has. */
    async settle() {
      do {
        await Promise.allSettled(pending);
        await new Promise(setImmediate);
      } while (pending.size > 0);
    },
  });
}
