/** What edgelock assumes of a database. A check that throws has failed. */
import { createHash } from "node:crypto";
import type { Locks } from "../locks/create-locks.js";
import type { Command } from "../redis/connection.js";
import type { Database } from "../redis/database.js";
import { isFlagRefused } from "../redis/failures.js";
import { KEY_LOCKING_FLAG } from "../redis/script.js";
import { newId } from "../util/ids.js";
import { now } from "../util/time.js";
import { search } from "./locks.js";

export interface Finding {
  status: "ok" | "failed" | "unknown" | "skipped";
  detail: string;
}

const ok = (detail: string): Finding => ({ status: "ok", detail });

function assume(isSo: boolean, otherwise: string): void {
  if (!isSo) throw new Error(otherwise);
}

/** A database, or one master of a cluster. */
export interface Server {
  db: Database;
  master: number;
}

const send = ({ db, master }: Server, ...command: Command): Promise<string> =>
  db.query(() => command, String, { master });

/** Runs a script that writes nothing. It declares a key, as edgelock's own do, unless another master might own that. */
const evaluate = (server: Server, source: string, command = "EVAL"): Promise<string> =>
  send(
    server,
    command,
    source,
    ...(server.db.isCluster ? ["0"] : ["1", server.db.keys.of("lock", "doctor")]),
  );

async function credentials(server: Server): Promise<Finding> {
  assume((await send(server, "PING")) === "PONG", "The server at that URL does not answer as Redis does.");
  return ok("Redis accepts the token.");
}

async function roundTrip(server: Server): Promise<Finding> {
  const times: number[] = [];
  while (times.length < 5) {
    const sentAt = now();
    await send(server, "PING");
    times.push(Math.ceil(now() - sentAt));
  }
  return ok(`${times.sort((a, b) => a - b)[2]} ms from this machine, as the median of 5.`);
}

async function scripts(server: Server): Promise<Finding> {
  const source = 'return "ran"';
  const digest = createHash("sha1").update(source).digest("hex");
  const replies = [await evaluate(server, source), await evaluate(server, digest, "EVALSHA")];
  assume(replies.join() === "ran,ran", "A script gave the wrong answer.");
  return ok("EVAL and EVALSHA run.");
}

async function clock(server: Server): Promise<Finding> {
  const source = 'return redis.call("TIME")';
  const flagged = await evaluate(server, KEY_LOCKING_FLAG + source).catch((error) => {
    if (!isFlagRefused(error)) throw error;
  });
  assume(/^\d{10},\d{1,6}$/.test(flagged ?? (await evaluate(server, source))), "TIME gave no time.");
  return flagged
    ? ok("TIME works in a script with the allow-key-locking flag.")
    : ok("TIME works in a script. The server has no allow-key-locking flag, so edgelock leaves it out.");
}

async function stack(server: Server): Promise<Finding> {
  const source = `local list = {}
    for index = 1, 5000 do list[index] = "x" end
    local unpacked = select("#", unpack(list))
    return { unpacked, #table.concat(list, "", 1, 2500) }`;
  assume((await evaluate(server, source)) === "5000,2500", "Lua dropped some of a long list.");
  return ok("Lua unpacks 5,000 values and joins 2,500.");
}

async function lock(locks: Locks): Promise<Finding> {
  const name = `edgelock-doctor:${newId()}`;
  const rival = await locks.withLock(name, () => locks.tryAcquire(name), { label: "edgelock doctor" });
  await rival?.release();
  assume(!rival, "A held lock was granted again.");
  assume((await locks.inspect(name)).holders.length === 0, "A released lock is still held.");
  return ok("A lock was taken, refused to a rival and released. Its key expires in a minute.");
}

/** A server that read our SCAN pattern differently would list no lock at all, and give no error. */
const listing = (locks: Locks, name = `edgelock-doctor:${newId()}`): Promise<Finding> =>
  locks.withLock(name, async (): Promise<Finding> => {
    const found = await search(locks, { prefix: name }, 1);
    if (found.locks.length > 0) return ok("A held lock is listed.");
    assume(!!found.cursor, "SCAN did not find a held lock, so `list` and the console would miss locks.");
    return { status: "unknown", detail: "The database has too many keys to search for one lock." };
  });

/** Upstash's CONFIG GET does not know the policy, and the fields of its INFO are undocumented. */
async function eviction(server: Server): Promise<Finding> {
  const info = await send(server, "INFO").catch(() => "");
  const [, policy] = /^maxmemory_policy:([\w-]+)/m.exec(info) ?? [];
  if (!policy) {
    return {
      status: "unknown",
      detail: "The database does not say. See that eviction is off in its settings.",
    };
  }
  assume(
    policy === "noeviction",
    `Eviction is on (${policy}), so a full database drops live locks. Turn it off.`,
  );
  return ok("Eviction is off.");
}

export const SERVER_CHECKS = { credentials, "round trip": roundTrip, scripts, clock, stack, eviction };
export const LOCK_CHECKS = { lock, listing };
