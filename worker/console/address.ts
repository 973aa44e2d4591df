/** The address keeps the view and the last look-up, as in `#keys?id=evt_1`, so that both can be passed on. */
import { useLive } from "./polling.js";

export const VIEWS = { locks: "Locks", timings: "Timings", keys: "Look up a key" };

export type View = keyof typeof VIEWS;

function readAddress(): { view: View; id: string } {
  const [view = "", query] = location.hash.slice(1).split("?");
  const id = new URLSearchParams(query).get("id") ?? "";
  return { view: Object.hasOwn(VIEWS, view) ? (view as View) : "locks", id };
}

export const useAddress = (): ReturnType<typeof readAddress> => useLive(readAddress, window, "hashchange");

export const addressOf = (view: string, id = readAddress().id): string =>
  `#${view}${id && `?${new URLSearchParams({ id })}`}`;
