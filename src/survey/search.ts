/**
 * Finds the guards' records and the inventories that an id belongs to. Nothing lists them, since a list would cost
 * every delivery a write. So each call goes straight to the likely names, and also reads on through the database.
 */
import { type GuardKind, SPACES } from "../core/spaces.js";
import { readAnyKey } from "../guards/keys.js";
import { find, readRecord } from "../guards/records.js";
import { clientOf, type Locks } from "../locks/create-locks.js";
import { inspectInventory } from "../objects/inventory-record.js";
import type { Database } from "../redis/database.js";
import { scanKeys } from "../redis/scan.js";
import { readText } from "../util/input.js";
import { KEYS_A_PAGE, type Scan, walk } from "./scan.js";
import { endpointIn, globFor, mentions, namesUnder, readingsOf } from "./sought.js";

export interface Sought {
  id: string;
  /** An idempotent request is stored under a hash of its key with these, so it is found only if they are given. */
  scope?: string | undefined;
  name?: string | undefined;
}

export interface Match {
  kind: GuardKind | "inventory";
  name: string;
  /** The id is the record's whole key, and not only a part of it. */
  isExact: boolean;
}

const KINDS: Match["kind"][] = ["webhook", "request", "once", "singleFlight", "debounce", "inventory"];
const MOST_ENDPOINTS = 20;
const MOST_MATCHES = 20;

const spaceFor = (kind: Match["kind"]): string => (kind === "inventory" ? kind : SPACES[kind]);

const exactFirst = (a: Match, b: Match): number => Number(b.isExact) - Number(a.isExact);

/** An endpoint with any real share of the keys is on every page, so one page gives it in a database of any size. */
async function endpointsAt(db: Database, cursor = "0"): Promise<string[]> {
  const pattern = `${db.keys.patternFor(SPACES.webhook, "")}:result`;
  const { keys } = await scanKeys(db, "lock", pattern, cursor, KEYS_A_PAGE);
  return [...new Set(keys.map((key) => endpointIn(db.keys.nameIn(key))))].slice(0, MOST_ENDPOINTS);
}

async function requestNames({ id, scope, name }: Sought): Promise<string[]> {
  if (!scope) return [id.trim()];
  const places = readingsOf(scope).map((each) =>
    find(id.trim(), { kind: "request", scope: each, name: name?.trim() || undefined }),
  );
  return (await Promise.all(places)).map((place) => place.name);
}

async function exists(locks: Locks, { kind, name }: Match): Promise<boolean> {
  if (kind === "inventory") return (await inspectInventory(locks, name)) !== undefined;
  return (await readRecord(clientOf(locks), { space: SPACES[kind], name }, {})).status !== "absent";
}

export async function search(
  locks: Locks,
  sought: Sought,
  from: string | undefined,
  pages: number,
): Promise<Scan<Match>> {
  const db = clientOf(locks).store.database("search");
  const text = readText("id", sought.id.trim() && sought.id);
  const keys = readingsOf(text).map((key) => readAnyKey(key));
  const requests = await requestNames(sought);
  const isMentioning = mentions(text);

  function matchesAt(key: string): Match[] {
    const name = db.keys.nameIn(key);
    const kind = KINDS.find((each) => db.keys.of(spaceFor(each), name) === key.replace(/:result$/, ""));
    const isExact = (kind === "webhook" ? namesUnder(endpointIn(name), keys) : keys).includes(name);
    return kind && (isExact || isMentioning(name)) ? [{ kind, name, isExact }] : [];
  }

  // A running claim's key ends in a brace, and a finished one's in ":result".
  const pattern = `${db.keys.patternFor("*", "").slice(0, -1)}${globFor(text)}*[}t]`;
  const [page, endpoints] = await Promise.all([
    walk(db, pattern, { from, pages }, matchesAt),
    endpointsAt(db, from),
  ]);
  const webhooks = [endpointIn(text.trim()), ...endpoints].flatMap((each) => namesUnder(each, keys));
  const likely: Record<string, string[]> = { webhook: webhooks, request: requests };
  const guesses = KINDS.flatMap((kind) =>
    (likely[kind] ?? keys).map((name) => ({ kind, name, isExact: true })),
  );
  const all = [...guesses, ...page.found.sort(exactFirst).slice(0, MOST_MATCHES)];
  const distinct = [...new Map(all.map((match) => [`${match.kind} ${match.name}`, match])).values()];
  const found = await Promise.all(
    distinct.map(async (match) => ((await exists(locks, match)) ? [match] : [])),
  );
  return { ...page, found: found.flat() };
}
