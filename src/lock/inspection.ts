/** What an operator needs: who holds a lock, which locks are held, and freeing a stuck holder. */
import type { Database } from "../redis/database.js";
import { unescapeText } from "../redis/keys.js";
import type { Reply } from "../redis/reply.js";
import * as scripts from "../redis/scripts/lock.generated.js";
import { newId } from "../util/ids.js";
import { readInteger, readOptions, readText, refuse } from "../util/input.js";
import type { Backend } from "./backend.js";
import { callFor } from "./commands.js";
import type { HolderInfo, LockInfo, LockPage } from "./types.js";

const SCAN_DONE = "x";

function readHolder(reply: Reply): HolderInfo {
  const token = reply.integer();
  const mode = reply.text() === "r" ? "read" : "write";
  const semaphore = { permits: reply.integer(), limit: reply.integer() };
  const counts = { holds: reply.integer(), heldMs: reply.integer(), remainingMs: reply.integer() };
  return { token, mode, ...counts, label: unescapeText(reply.text()), ...(semaphore.limit > 0 && semaphore) };
}

function inspectOn(db: Database, names: string[]): Promise<LockInfo[]> {
  const call = { name: names, keys: names.map((name) => db.keys.of("lock", name)), args: [] };
  return db.run(scripts.inspect, call, {
    locks: (reply) =>
      names.map(() => ({
        waiters: reply.integer(),
        holders: Array.from({ length: reply.integer() }, () => readHolder(reply)),
      })),
  });
}

/** Any live holder is known to some node of any majority, so this shows every holder that any of them knows. */
async function inspectAll(backend: Backend, names: string[]): Promise<LockInfo[]> {
  const views = await backend.ask((db) => inspectOn(db, names));
  return names.map((_, index) => {
    const infos = views.map((view) => view[index] as LockInfo);
    // A slow node may have missed a re-entry, so the view with the most holds comes last and wins.
    const seen = infos
      .flatMap(({ holders }) => holders)
      .sort((a, b) => a.token - b.token || a.holds - b.holds);
    const byToken = new Map(seen.map((holder) => [holder.token, holder]));
    return { holders: [...byToken.values()], waiters: Math.max(...infos.map(({ waiters }) => waiters)) };
  });
}

export async function inspect(backend: Backend, name: string): Promise<LockInfo> {
  const [info] = await inspectAll(backend, [readText("name", name)]);
  return info as LockInfo;
}

async function scanOn(
  db: Database,
  cursor: string,
  prefix: string,
): Promise<{ next: string; names: string[] }> {
  if (cursor === SCAN_DONE) return { next: cursor, names: [] };
  const call = { name: prefix, keys: [], args: [cursor, db.keys.patternFor("lock", prefix)] };
  return db.run(scripts.scan, call, {
    page: (reply) => ({
      next: reply.text().replace(/^0$/, SCAN_DONE),
      names: reply.rest(() => db.keys.nameIn(reply.text())),
    }),
  });
}

export interface ListOptions {
  /** Only names that start with this text, taken literally. */
  prefix?: string | undefined;
  cursor?: string | null | undefined;
}

/** The cursor holds one SCAN cursor a database. The listing is complete once a majority is. */
export async function list(backend: Backend, options?: ListOptions): Promise<LockPage> {
  const { prefix = "", cursor } = readOptions(options, ["prefix", "cursor"]);
  readText("prefix", prefix, 0);
  const cursors = cursor ? String(cursor).split("-") : backend.databases.map(() => "0");
  if (cursors.length !== backend.databases.length || !cursors.every((each) => /^(\d{1,20}|x)$/.test(each))) {
    refuse("cursor", "the cursor of an earlier page", cursor);
  }

  const pages = await backend.ask(async (db, index) => ({
    index,
    ...(await scanOn(db, cursors[index] as string, prefix)),
  }));
  for (const { index, next } of pages) cursors[index] = next;
  const names = [...new Set(pages.flatMap((page) => page.names))].sort();
  const infos = names.length > 0 ? await inspectAll(backend, names) : [];
  const locks = infos.map((info, index) => ({ name: names[index] as string, ...info }));
  const isDone = pages.every(({ next }) => next === SCAN_DONE);
  return {
    locks: locks.filter(({ holders }) => holders.length > 0),
    ...(!isDone && { cursor: cursors.join("-") }),
  };
}

export async function forceRelease(
  backend: Backend,
  name: string,
  options: { token: number | string },
): Promise<boolean> {
  const request = { space: "lock", name: readText("name", name), id: newId() };
  const token = readInteger("token", readOptions(options, ["token"]).token, 1);
  const freed = await backend.ask((db) =>
    db.run(scripts.forceRelease, callFor(db, request, [token]), {
      forced: () => true,
      "not-held": () => false,
    }),
  );
  return freed.includes(true);
}
