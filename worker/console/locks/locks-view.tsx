import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { numberText } from "../format.js";
import { Sought } from "../parts/user-text.js";
import type { Polled } from "../polling.js";
import { wordsOf } from "../text.js";
import { LockEntry } from "./lock-entry.js";
import { matching } from "./matching.js";
import { nothingText, SearchState } from "./search-state.js";
import { MOST_WATCHED, type Sight } from "./watch.js";

const ENTRIES_A_PAGE = 100;

interface Props {
  locks: Polled<Sight>;
  query: string;
  onQuery(query: string): void;
  onSearchAgain(): void;
}

export function LocksView({ locks: { value: sight, failure }, query, onQuery, onSearchAgain }: Props): VNode {
  const [most, setMost] = useState(ENTRIES_A_PAGE);
  const entries = matching(sight?.entries ?? [], query);
  return (
    <section class="card">
      <div class="heading">
        <div>
          <h2 tabindex={-1}>Locks and running claims</h2>
          <p class="hint">
            Those that hold up callers come first, then the oldest. Callers in one process may count as one
            waiter.
          </p>
        </div>
        <input
          type="search"
          placeholder="Find by name, label or kind"
          aria-label="Find by name, label or kind"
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
      {entries.length === 0 && (sight || !failure) && (
        <p class="empty data">{sight?.query === query ? nothingText(sight) : "Looking…"}</p>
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
