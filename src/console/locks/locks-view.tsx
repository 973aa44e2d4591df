import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { numberText } from "../format.js";
import { LockEntry } from "./lock-entry.js";
import { matcherFor } from "./matching.js";
import type { Progress } from "./search.js";
import { MOST_WATCHED, type Sight } from "./watch.js";

const ENTRIES_A_PAGE = 100;
// Up to here the walk comes round within ten seconds, which needs no explaining.
const FEW_KEYS = 5000;

function SearchState({ search, onAgain }: { search: Progress; onAgain(): void }): VNode | null {
  const { isComplete, scannedKeys, totalKeys, walkedKeys } = search;
  if (!isComplete) {
    // Both counts are estimates, so it must not look finished before it is.
    const share = totalKeys ? Math.min(0.99, scannedKeys / totalKeys) : undefined;
    const extent =
      share && totalKeys
        ? `${Math.floor(share * 100)}% of ${numberText(totalKeys)} keys`
        : `about ${numberText(scannedKeys)} keys so far`;
    return (
      <p class="search hint">
        <progress aria-label="Search of the database" value={share} />
        Searching the database: {extent}. Type a whole name to go straight to it.
      </p>
    );
  }
  if (walkedKeys <= FEW_KEYS) return null;
  return (
    <p class="search hint">
      All {numberText(totalKeys ?? walkedKeys)} keys have been searched. The search goes on slowly, so a new
      name may take a while to appear.
      <button type="button" class="link" onClick={onAgain}>
        Search again now
      </button>
    </p>
  );
}

interface Props {
  sight: Sight | undefined;
  query: string;
  onQuery(query: string): void;
  onSearchAgain(): void;
}

export function LocksView({ sight, query, onQuery, onSearchAgain }: Props): VNode {
  const [most, setMost] = useState(ENTRIES_A_PAGE);
  const entries = sight?.entries.filter(matcherFor(query)) ?? [];
  const nothing = query.trim() ? "No name or label matches." : "Nothing is held, and nobody is waiting.";
  return (
    <section class="card">
      <div class="heading">
        <div>
          <h2 tabindex={-1}>Locks and running claims</h2>
          <p class="hint">Those with waiters come first, then the oldest.</p>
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
      <ul class="data">
        {entries.slice(0, most).map((entry) => (
          <LockEntry key={entry.id} entry={entry} />
        ))}
      </ul>
      {entries.length === 0 && <p class="empty data">{sight?.search.isComplete ? nothing : "Looking…"}</p>}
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
