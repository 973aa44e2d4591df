import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { numberText } from "../format.js";
import { Sought } from "../parts/user-text.js";
import { wordsOf } from "../text.js";
import { LockEntry } from "./lock-entry.js";
import { matcherFor } from "./matching.js";
import { nothingText, SearchState } from "./search-state.js";
import { MOST_WATCHED, type Sight } from "./watch.js";

const ENTRIES_A_PAGE = 100;

interface Props {
  sight: Sight | undefined;
  query: string;
  onQuery(query: string): void;
  onSearchAgain(): void;
}

export function LocksView({ sight, query, onQuery, onSearchAgain }: Props): VNode {
  const [most, setMost] = useState(ENTRIES_A_PAGE);
  const entries = sight?.entries.filter(matcherFor(query)) ?? [];
  return (
    <section class="card">
      <div class="heading">
        <div>
          <h2 tabindex={-1}>Locks and running claims</h2>
          <p class="hint">Those that hold up callers come first, then the oldest.</p>
        </div>
        <input
          type="search"
          placeholder="Find by name or label"
          aria-label="Find by name or label"
          autocapitalize="off"
          spellcheck={false}
          value={query}
          onInput={({ currentTarget }) => onQuery(currentTarget.value)}
        />
      </div>
      {sight && <SearchState search={sight.search} onAgain={onSearchAgain} />}
      {sight?.isCrowded && (
        <p class="search hint">
          Only {numberText(MOST_WATCHED)} names are followed at once: those that match the search, then the
          worst.
        </p>
      )}
      <Sought.Provider value={wordsOf(query)}>
        <ul class="data">
          {entries.slice(0, most).map((entry) => (
            <LockEntry key={entry.id} entry={entry} />
          ))}
        </ul>
      </Sought.Provider>
      {entries.length === 0 && (
        <p class="empty data">{sight ? nothingText(sight.search, query.trim() !== "") : "Looking…"}</p>
      )}
      {entries.length > most && (
        <p class="empty">
          Showing {numberText(most)} of {numberText(entries.length)}.{" "}
          <button type="button" onClick={() => setMost(most + ENTRIES_A_PAGE)}>
            Show more
          </button>
        </p>
      )}
    </section>
  );
}
