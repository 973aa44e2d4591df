/** A quorum's renewal, which also puts the hold back on nodes that have lost it. */
import { keepAlive } from "../core/platform.js";
import type { Reply } from "../redis/reply.js";
import * as scripts from "../redis/scripts/lock.generated.js";
import type { Step } from "../redis/step.js";
import { ignore, now } from "../util/time.js";
import { type Grant, type Hold, shortest, validUntil } from "./hold.js";
import type { Extension } from "./lock-store.js";
import { majority } from "./majority.js";
import type { SingleStore } from "./single-store.js";
import { lossFrom, modeLetter, readGrant } from "./wire.js";

/** The label is as Redis stores it. */
type Renewed = Grant & { label: string };

/** `clockLead` turns a local time into one that is no later on that node's clock. */
function restore(node: SingleStore, { hold, reading, label }: Renewed, clockLead: number): Promise<void> {
  const expiry = Math.floor(validUntil(reading) + clockLead);
  const since = Math.floor(reading.sentAt + clockLead) - (reading.now - reading.since);
  const args = { ...hold, mode: modeLetter(hold), label, since, expiry };
  return node.run(scripts.restore, args, { restored: ignore, refused: ignore }, { kind: "poll" });
}

/** Only nodes that still had the hold count for the majority. A restored node votes from the next renewal on. */
export function extendAndRestore(
  nodes: SingleStore[],
  hold: Hold,
  { ttlMs, maxHoldMs = 0 }: Extension,
  step?: Step,
): Promise<Grant> {
  const votes = nodes.map((node) => {
    function lost(reply: Reply): never {
      const error = lossFrom(reply);
      const clockLead = reply.integer() - now();
      if (error.reason !== "forced" && error.reason !== "handed-off") {
        keepAlive(renewed.then((grant) => restore(node, grant, clockLead)));
      }
      throw error;
    }
    const held = (reply: Reply): Renewed => ({ ...readGrant(reply, hold), label: reply.text() });
    return node.run(scripts.extend, { ...hold, ttlMs, maxHoldMs }, { held, lost }, step);
  });
  keepAlive(Promise.allSettled(votes));
  const renewed: Promise<Renewed> = majority(votes).then(shortest);
  return renewed;
}
