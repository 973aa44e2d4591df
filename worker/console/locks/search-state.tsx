/** How far the page has looked, and so what it may claim. */
import type { VNode } from "preact";
import { numberText, timeText } from "../format.js";
import { isKeepingUp, type Progress } from "./search.js";
import type { Sight } from "./watch.js";

export function Searching({ search, advice }: { search: Progress; advice: string }): VNode {
  const { scannedKeys, totalKeys } = search;
  // Both counts are estimates, so it must not look finished before it is.
  const share = totalKeys ? Math.min(0.99, scannedKeys / totalKeys) : undefined;
  const extent =
    share && totalKeys
      ? `${Math.floor(share * 100)}% of ${numberText(totalKeys)} keys`
      : `about ${numberText(scannedKeys)} keys so far`;
  return (
    <p class="search hint">
      <progress aria-label="Search of the database" value={share} />
      Searching the database: {extent}. {advice}
    </p>
  );
}

export function SearchState({ search, onAgain }: { search: Progress; onAgain(): void }): VNode | null {
  const { lastWalk, totalKeys } = search;
  if (!lastWalk) return <Searching search={search} advice="Type a whole name to go straight to it." />;
  if (isKeepingUp(search)) return null;
  return (
    <p class="search hint">
      A name that holds up its callers appears within seconds. Any other may be missing if it was taken after{" "}
      {timeText(lastWalk.beganAt)}, when the last search of all {numberText(totalKeys ?? lastWalk.keys)} keys
      began.
      <button type="button" class="link" onClick={onAgain}>
        Search again now
      </button>
    </p>
  );
}

/** What an empty list means. */
export function nothingText({ search, query }: Sight): string {
  if (!search.lastWalk) return "Nothing found so far.";
  const time = timeText(search.lastWalk.beganAt);
  if (query.trim()) return `No name, label or kind matches, as of the search at ${time}.`;
  return isKeepingUp(search)
    ? `Nothing is held, and nobody is waiting, as of ${time}.`
    : `No caller reports being held up. The search that began at ${time} found nothing that is still held.`;
}
