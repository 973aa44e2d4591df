/** The signed-in page. It keeps the data fresh, and shows one view of it. */
import type { VNode } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { useAddress } from "./address.js";
import { type Call, callWith, Refusal } from "./api.js";
import { focusHeading } from "./focus.js";
import { type Caller, KeysView } from "./keys/keys-view.js";
import { LocksView } from "./locks/locks-view.js";
import { Watch } from "./locks/watch.js";
import { Confirm } from "./parts/confirm.js";
import { Header } from "./parts/header.js";
import { Summary } from "./parts/summary.js";
import { usePolling, useSettled } from "./polling.js";
import { type Question, type Session, SessionContext } from "./session.js";
import type { SignedIn } from "./sign-in.js";
import { TimingsView } from "./timings/timings-view.js";

const LOCKS_EVERY_MS = 2000;
const METRICS_EVERY_MS = 10_000;
const STALE_AFTER_MS = 4500;
const TYPING_MS = 300;
const NOTICE_MS = 15_000;

interface Props {
  signedIn: SignedIn;
  onSignOut(reason: string): void;
}

export function Console({ signedIn: { key, role }, onSignOut }: Props): VNode {
  const call: Call = (path, body) =>
    callWith(key)(path, body).catch((error: Error) => {
      if (error instanceof Refusal && error.isOfKey) onSignOut(`You were signed out. ${error.message}`);
      throw error;
    });
  const { view, id } = useAddress();
  // A scope is often a credential, so it stays out of the address.
  const [caller, setCaller] = useState<Caller>({});
  const [pausedAt, setPausedAt] = useState<number>();
  const isPaused = pausedAt !== undefined;
  const [query, setQuery] = useState("");
  const [question, ask] = useState<Question>();
  const [notice, setNotice] = useState<{ message: string }>();
  const expiredNotice = useSettled(notice, NOTICE_MS);
  const [changes, setChanges] = useState(0);
  const refresh = (): void => setChanges((count) => count + 1);
  const session: Session = {
    role,
    call,
    isPaused,
    changes,
    ask,
    notify: (message) => setNotice({ message }),
  };

  const [watch] = useState(() => new Watch(call));
  const sought = useSettled(query, TYPING_MS);
  const locks = usePolling(
    {
      read: () => watch.refresh(sought),
      everyMs: ({ search }) => (search.isHurried ? 0 : LOCKS_EVERY_MS),
      isPaused,
    },
    [sought, changes],
  );
  const recent = usePolling(
    { read: () => call("metrics/recent", {}), everyMs: () => METRICS_EVERY_MS, isPaused },
    [],
  );
  // The time of the last answer settles only when no newer answer has come for that long.
  const isOverdue = useSettled(locks.at, STALE_AFTER_MS, Number.NaN) === locks.at && !isPaused;
  const staleness = locks.failure ?? (isOverdue ? "Waiting for the Worker and Redis to answer." : undefined);

  useLayoutEffect(() => {
    scrollTo(0, 0);
    focusHeading();
  }, [view]);

  function searchAgain(): void {
    watch.searchAgain();
    setPausedAt(undefined);
    refresh();
  }

  return (
    <SessionContext.Provider value={session}>
      <Header
        view={view}
        updatedAt={locks.at}
        staleness={staleness}
        pausedAt={pausedAt}
        onPause={(pauses) => setPausedAt(pauses ? Date.now() : undefined)}
        onSignOut={() => onSignOut("")}
      />
      <main class={staleness ? "stale" : ""}>
        {view !== "keys" && <Summary sight={locks.value} recent={recent.value} onFind={setQuery} />}
        {view === "locks" && (
          <LocksView locks={locks} query={query} onQuery={setQuery} onSearchAgain={searchAgain} />
        )}
        {view === "timings" && <TimingsView recent={recent} />}
        {view === "keys" && <KeysView id={id} caller={caller} onCaller={setCaller} />}
      </main>
      <div role="status">
        {notice && notice !== expiredNotice && (
          <p class="notice">
            <span>{notice.message}</span>
            <button type="button" onClick={() => setNotice(undefined)}>
              Dismiss
            </button>
          </p>
        )}
      </div>
      {question && <Confirm question={question} onSent={refresh} onClose={() => ask(undefined)} />}
    </SessionContext.Provider>
  );
}
