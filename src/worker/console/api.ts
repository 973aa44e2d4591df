/** The console is a client of the Worker's own API, with no route of its own. */
import type { LockInfo, LockPage } from "../../index.js";

export type HeldLock = LockPage["locks"][number];

// The page is at the app's own path, with or without a trailing slash.
const API = `${location.origin}${location.pathname.replace(/\/$/, "")}/v1`;

export async function call<T>(key: string, path: string, body: object): Promise<T> {
  if (!/^[ -~]+$/.test(key)) throw new Error("That key has a character that no key can have.");
  const response = await fetch(`${API}/${path}`, {
    method: "POST",
    headers: { authorization: `Bearer ${key}`, "content-type": "application/json" },
    body: JSON.stringify(body),
    signal: AbortSignal.timeout(10_000),
  }).catch(() => {
    throw new Error("The Worker did not answer.");
  });
  if (response.ok) return response.json();
  const problem = await response.json().catch(() => ({}));
  throw new Error(problem.detail ?? `The Worker answered ${response.status}.`);
}

/** Every page is billed, and a database may hold millions of other keys, so the search has a bound. */
export async function findLocks(
  key: string,
  prefix: string,
  mostPages: number,
): Promise<{ locks: HeldLock[]; isPartial: boolean }> {
  const found = new Map<string, HeldLock>();
  let cursor: string | undefined;
  let pages = 0;
  do {
    const page: LockPage = await call(key, "locks/list", { prefix, cursor });
    for (const lock of page.locks) found.set(lock.name, lock);
    cursor = page.cursor;
  } while (cursor && ++pages < mostPages);

  if (cursor && prefix) {
    const exact = await call<LockInfo>(key, "locks/inspect", { name: prefix });
    if (exact.holders.length > 0) found.set(prefix, { name: prefix, ...exact });
  }
  return { locks: [...found.values()], isPartial: cursor !== undefined };
}
