/** The oldest `@upstash/redis` that the peer range allows, and a client that is older still. */
import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { run } from "./projects.js";

const OLDEST = JSON.parse(readFileSync("package.json", "utf8")).peerDependencies["@upstash/redis"].slice(1);

export const OLD_CLIENTS = [`@upstash/redis@${OLDEST}`, "@vercel/kv@1.0.1"];

export function checkOldClients(project: string): void {
  cpSync("scripts/package/runners/old-clients.mjs", join(project, "old-clients.mjs"));
  run(project, "node", "old-clients.mjs", OLDEST);
  console.log(
    `On @upstash/redis ${OLDEST} it locks and aborts a late request. @vercel/kv 1 is told to upgrade.`,
  );
}
