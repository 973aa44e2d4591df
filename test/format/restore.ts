import { startSite } from "../support/site.js";
import { stageOn } from "../support/stage.js";

/** A database with a fixture's keys, and a client whose Redis clock stands at the moment when they were written. */
export async function restore({ commands, now }) {
  const site = await startSite();
  for (const command of commands) await site.command(...command);
  const stage = stageOn([site], { now, prefix: "edgelock" });
  return { site, stage, locks: stage.locks };
}

/** Whether a ticket says that nobody chose its lease's `ttl`. */
export const hasDefaultTtl = (ticket) => JSON.parse(Buffer.from(ticket.split(".")[1], "base64url"))[8];
