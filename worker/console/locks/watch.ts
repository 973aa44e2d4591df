/** Remembers the names that the search has found, so that a refresh need only ask about those. */
import { type LockKind, SPACES } from "../../../src/core/spaces.js";
import type { Target } from "../../../src/survey/scan.js";
import type { Call } from "../api.js";
import { type Entry, entriesOf } from "./entries.js";
import { matching } from "./matching.js";
import { type Progress, Search } from "./search.js";

export interface Sight {
  entries: Entry[];
  /** At least this many callers wait for the entries. */
  waiting: number;
  search: Progress;
  /** What was being searched for. */
  query: string;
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
  #query = "";

  constructor(call: Call) {
    this.#call = call;
  }

  searchAgain(): void {
    this.#search = new Search();
  }

  async refresh(query: string): Promise<Sight> {
    // A name that was left out may be the one that is sought now, and only a new walk brings it back.
    if (query !== this.#query && query.trim() && this.#isCrowded()) this.searchAgain();
    this.#query = query;
    if (this.#unread.size < MOST_WATCHED) {
      const found = await this.#search.step((page) => this.#call("locks/scan", page));
      for (const target of found) this.#unread.set(idOf(target), target);
    }
    const { progress } = this.#search;
    const watched = Array.from(this.#watched.values(), ({ target }) => target);
    const unread = [...this.#unread.values()].filter((target) => !this.#watched.has(idOf(target)));
    const targets = [...guessesFor(query), ...watched, ...unread].slice(0, MOST_A_REQUEST);
    const { locks, waiting } = await this.#call("locks/inspect-many", { targets, withStuck: true });
    for (const target of targets) this.#unread.delete(idOf(target));

    const entries = entriesOf(locks);
    this.#remember(entries);
    if (locks.length >= MOST_WATCHED) this.#crowdedAt = Date.now();
    return { entries, waiting, search: progress, query, isCrowded: this.#isCrowded() };
  }

  /** Names that were left out are found again only by a whole walk that began after the crowding. */
  #isCrowded(): boolean {
    return this.#crowdedAt >= (this.#search.progress.lastWalk?.beganAt ?? 0);
  }

  /** Keeps what is sought, then the worst of the rest, then the names that were in use a moment ago. */
  #remember(entries: Entry[]): void {
    const now = Date.now();
    const inUse = [...matching(entries, this.#query), ...entries].flatMap(targetsOf);
    const kept = new Map(inUse.map((target) => [idOf(target), { target, seenAt: now }]));
    for (const [id, idle] of this.#watched)
      if (!kept.has(id) && now - idle.seenAt < LINGER_MS) kept.set(id, idle);
    this.#watched = new Map([...kept].slice(0, MOST_WATCHED));
  }
}
