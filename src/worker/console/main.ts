/** Signing in, and keeping the page fresh. */
import { call, findLocks } from "./api.js";
import { byId, onSubmit, setText } from "./dom.js";
import { setUpForceRelease } from "./force-release.js";
import { showHolders } from "./holders.js";
import { showTimings, type Timings } from "./timings.js";

const REFRESH_MS = 2000;
const FIRST_PAGES = 10;

const prefix = byId<HTMLInputElement>("prefix");
let key = "";
let mostPages = FIRST_PAGES;
let timer: ReturnType<typeof setTimeout> | undefined;
let latestRefresh = 0;

const confirmForceRelease = setUpForceRelease(
  () => key,
  (outcome) => {
    setText(byId("notice"), outcome);
    refreshIn(0);
  },
);

function showFailure(message: string): void {
  setText(byId("refresh-error"), message && `Not up to date. ${message}`);
  byId("console").classList.toggle("stale", message !== "");
}

/** An answer is dropped if the filter has changed since it was asked for. */
async function refresh(own: number): Promise<void> {
  try {
    const [{ locks, isPartial }, timings] = await Promise.all([
      findLocks(key, prefix.value, mostPages),
      call<Timings>(key, "metrics/read", {}),
    ]);
    if (own !== latestRefresh) return;
    showHolders(locks, confirmForceRelease);
    showTimings(timings);
    byId("partial").hidden = !isPartial;
    byId("no-locks").hidden = isPartial || locks.length > 0;
    setText(byId("status"), `Updated ${new Date().toLocaleTimeString()}`);
    showFailure("");
  } catch (error) {
    if (own !== latestRefresh) return;
    showFailure((error as Error).message);
  }
  refreshIn(REFRESH_MS);
}

/** Each refresh is billed, so a tab that nobody is looking at makes none. */
function refreshIn(ms: number): void {
  const own = ++latestRefresh;
  clearTimeout(timer);
  if (key && !document.hidden) timer = setTimeout(() => refresh(own), ms);
}

onSubmit("sign-in", async () => {
  const typed = byId<HTMLInputElement>("key").value.trim();
  try {
    await call(typed, "metrics/read", {});
  } catch (error) {
    return setText(byId("sign-in-error"), (error as Error).message);
  }
  key = typed;
  byId<HTMLFormElement>("sign-in").reset();
  byId("sign-in").hidden = true;
  byId("console").hidden = byId("sign-out").hidden = false;
  refreshIn(0);
});

prefix.addEventListener("input", () => {
  mostPages = FIRST_PAGES;
  refreshIn(200);
});
byId("search-further").addEventListener("click", () => {
  mostPages *= 4;
  refreshIn(0);
});
byId("sign-out").addEventListener("click", () => location.reload());
document.addEventListener("visibilitychange", () => refreshIn(0));
