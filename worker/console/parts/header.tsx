/** The bar that stays on the screen, with a link to each view and any warning that the page is out of date. */
import type { VNode } from "preact";
import { addressOf, VIEWS, type View } from "../address.js";
import { timeText } from "../format.js";
import { useSession } from "../session.js";

interface Props {
  view: View;
  updatedAt: number | undefined;
  pausedAt: number | undefined;
  /** Why the page is out of date, if it is. */
  staleness: string | undefined;
  onPause(isPaused: boolean): void;
  onSignOut(): void;
}

export function Header({ view, updatedAt, pausedAt, staleness, onPause, onSignOut }: Props): VNode {
  const { role, isPaused } = useSession();
  const state = isPaused ? "Paused" : staleness ? "Stale" : updatedAt ? "Live" : "Loading";
  const time = updatedAt && timeText(updatedAt);
  return (
    <header>
      <div class="bar">
        <h1>edgelock</h1>
        <p class="standing">
          <span class={`state ${state.toLowerCase()}`}>{state}</span>
          <span>{role === "admin" ? "Admin key" : "API key"}</span>
        </p>
        <nav aria-label="Views">
          {Object.entries(VIEWS).map(([each, title]) => (
            <a key={each} href={addressOf(each)} aria-current={each === view ? "page" : undefined}>
              {title}
            </a>
          ))}
        </nav>
        <button type="button" class="quiet" onClick={() => onPause(!isPaused)}>
          {isPaused ? "Resume" : "Pause"}
        </button>
        <button type="button" class="quiet" onClick={onSignOut}>
          Sign out
        </button>
      </div>
      {pausedAt && (
        <p class="warning">
          <strong>Paused since {timeText(pausedAt)}.</strong>
        </p>
      )}
      {staleness && (
        <p class="warning" role="alert">
          <strong>Not up to date{time && ` since ${time}`}.</strong> {staleness}
        </p>
      )}
    </header>
  );
}
