/** Remembers the names that the search has found, so that a refresh need only ask about those. */
import { type LockKind, SPACES } from "../../../src/core/spaces.js";
import type { Target } from "../../../src/survey/scan.js";
import type { Call } from "../api.js";
import { type Entry, entriesOf } from "./entries.js";
import { matcherFor } from "./matching.js";
import { type Progress, Search } from "./search.js";

export interface Sight {
  entries: Entry[];
  /** How many callers wait for the entries. */
  waiting: number;
  search: Progress;
  /** Whether some names in use have been left out, for being past `MOST_WATCHED`. */
  isCrowded: boolean;
}

export const MOST_WATCHED = 2000;
const MOST_A_REQUEST = 5000;
// A hot lock is free between its holders, and should not have to be found again.
const LINGER_MS = 60_000;

const idOf = ({ kind, name }: Target): string => `${kind} ${name}`;

/** What has been typed may be a whole name that the search has yet to reach. */
const guessesFor = (query: string): Target[] =>
  query.trim() ? (Object.keys(SPACES) as LockKind[]).map((kind) => ({ kind, name: query.trim() })) : [];

const targetsOf = ({ kind, records, holders }: Entry): Target[] =>
  [...records.map(({ name }) => name), ...holders.flatMap(({ names = [] }) => names)].map((name) => ({
    kind,
    name,
  }));

export class Watch {
  readonly #call: Call;
  #search = new Search();
  /** Found, but not yet asked about. */
  readonly #unread = new Map<string, Target>();
  #watched = new Map<string, { target: Target; seenAt: number }>();
  #crowdedAt = -Infinity;

  constructor(call: Call) {
    this.#call = call;
  }

  searchAgain(): void {
    this.#search = new Search();
  }

  async refresh(query: string): Promise<Sight> {
    if (this.#unread.size < MOST_WATCHED) {
      for (const target of await this.#search.step(this.#call)) this.#unread.set(idOf(target), target);
    }
    const { progress } = this.#search;
    const watched = Array.from(this.#watched.values(), ({ target }) => target);
    const unread = [...this.#unread.values()].filter((target) => !this.#watched.has(idOf(target)));
    const targets = [...guessesFor(query), ...watched, ...unread].slice(0, MOST_A_REQUEST);
    const { locks, waiting } = await this.#call("locks/inspect-many", { targets, withStuck: true });
    for (const target of targets) this.#unread.delete(idOf(target));

    const entries = entriesOf(locks);
    this.#remember(entries, query);
    // Names that were left out are found again only by a whole walk that began after the crowding.
    if (locks.length >= MOST_WATCHED) this.#crowdedAt = Date.now();
    const isCrowded = this.#crowdedAt >= (progress.lastWalk?.beganAt ?? 0);
    return { entries, waiting, search: progress, isCrowded };
  }

  /** Keeps what is sought, then the worst of the rest, then the names that were in use a moment ago. */
  #remember(entries: Entry[], query: string): void {
    const now = Date.now();
    const inUse = [...entries.filter(matcherFor(query)), ...entries].flatMap(targetsOf);
    const kept = new Map(inUse.map((target) => [idOf(target), { target, seenAt: now }]));
    for (const [id, idle] of this.#watched)
      if (!kept.has(id) && now - idle.seenAt < LINGER_MS) kept.set(id, idle);
    this.#watched = new Map([...kept].slice(0, MOST_WATCHED));
  }
}
