/** What a look-up has found, and how far it has looked. */
import { Fragment, type VNode } from "preact";
import { useState } from "preact/hooks";
import type { Match, Sought } from "../../../src/survey/search.js";
import { timeText } from "../format.js";
import { type Progress, Search } from "../locks/search.js";
import { Searching } from "../locks/search-state.js";
import { usePolling } from "../polling.js";
import { useSession } from "../session.js";
import { Finding } from "./finding.js";
import { NO_TRACE } from "./record.js";

const EVERY_MS = 10_000;
const MOST_SHOWN = 10;

export function Result({ sought }: { sought: Sought }): VNode {
  const { call, isPaused } = useSession();
  // The answer "no record" needs the whole database, so this search hurries to its end.
  const [search] = useState(() => new Search(Infinity));
  const [found] = useState(() => new Map<string, Match>());
  async function read(): Promise<Progress> {
    for (const match of await search.step((page) => call("guards/search", { ...sought, ...page })))
      found.set(`${match.kind} ${match.name}`, match);
    return search.progress;
  }
  const { failure } = usePolling(
    { read, everyMs: ({ isHurried }) => (isHurried ? 0 : EVERY_MS), isPaused },
    [],
  );

  const { lastWalk } = search.progress;
  const ranked = [...found].sort(([, a], [, b]) => Number(b.isExact) - Number(a.isExact));
  const firstPart = ranked.findIndex(([, { isExact }]) => !isExact);
  return (
    <>
      {failure && <p class="search bad">The search could not go on. {failure}</p>}
      {!lastWalk && !failure && (
        <Searching
          search={search.progress}
          advice={found.size > 0 ? "It may find more." : "Nothing found so far."}
        />
      )}
      {lastWalk && !ranked[0]?.[1].isExact && (
        <p class="finding">
          <strong>No record</strong> has this key under any kind or endpoint, as of{" "}
          {timeText(lastWalk.beganAt)}. {NO_TRACE} An Idempotency-Key is found only with its exact scope and
          guard's name.
        </p>
      )}
      {ranked.slice(0, MOST_SHOWN).map(([id, match], index) => (
        <Fragment key={id}>
          {index === firstPart && (
            <p class="finding hint">These are other keys, which contain what you typed:</p>
          )}
          <Finding {...match} />
        </Fragment>
      ))}
      {ranked.length > MOST_SHOWN && (
        <p class="empty">More keys match. Add a word, such as the endpoint, to narrow the search.</p>
      )}
    </>
  );
}
