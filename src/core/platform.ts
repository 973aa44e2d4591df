import { sharedByCopies } from "../util/copies.js";
import { refuse } from "../util/input.js";
import { ignore } from "../util/time.js";

export type WaitUntilFunction = (promise: Promise<unknown>) => void;

/** The platform's `waitUntil`, or a context that has it. */
export type WaitUntil = WaitUntilFunction | { waitUntil: WaitUntilFunction };

interface VercelContext {
  waitUntil?: WaitUntilFunction;
  deadline?: string;
}

const workers = sharedByCopies<{ waitUntil?: WaitUntilFunction }>("workers", {});

/** Called by the entry point that bundlers select for Workers, the only one that can import it. */
export function useWorkersWaitUntil(waitUntil: WaitUntilFunction): void {
  workers.waitUntil = waitUntil;
}

export const isOnWorkers = (): boolean =>
  workers.waitUntil !== undefined || globalThis.navigator?.userAgent === "Cloudflare-Workers";

/**
 * Whether a promise must not cross invocations, and the clock may move only on I/O. Both are so on Workers, and
 * Vercel's Edge runtime does not promise otherwise.
 */
export const isIsolated = (): boolean => isOnWorkers() || "EdgeRuntime" in globalThis;

/** Where a seventh open request waits for one of the six, a slow answer need not be a lost one. */
export const hasFewConnections = (subrequests: number): boolean => isOnWorkers() || subrequests < Infinity;

/** Vercel publishes each invocation's context under this symbol, where `@vercel/functions` reads it too. */
function vercelContext(): VercelContext | undefined {
  return Reflect.get(globalThis, Symbol.for("@vercel/request-context"))?.get?.();
}

/** How long until the platform ends this invocation, where it says. */
export function invocationLeftMs(): number {
  return Date.parse(vercelContext()?.deadline ?? "") - Date.now() || Number.POSITIVE_INFINITY;
}

export function readWaitUntil(value: WaitUntil | undefined): WaitUntilFunction | undefined {
  if (value === undefined || typeof value === "function") return value;
  if (typeof value?.waitUntil === "function") return (promise) => value.waitUntil(promise);
  return refuse("waitUntil", "a function, or a context that has one", value);
}

/** Keeps the invocation alive until `work` settles, even if its client disconnects. */
export function keepAlive<T>(work: Promise<T>, waitUntil?: WaitUntilFunction): Promise<T> {
  const settled = work.then(ignore, ignore);
  try {
    (waitUntil ?? workers.waitUntil ?? vercelContext()?.waitUntil)?.(settled);
  } catch {
    // The work has begun, so its caller must still get its outcome. The lease covers a disconnect.
  }
  return work;
}

/** Next.js steers by throwing these, also out of its own `fetch`, and must get them back unchanged. */
export function isControlFlow(thrown: unknown): boolean {
  const { digest, $$typeof } = Object(thrown);
  return typeof digest === "string" || $$typeof === Symbol.for("react.postpone");
}

/** Whether Next.js has patched `fetch` in a process whose requests share a channel. */
export const isRenderedByNext = (): boolean =>
  (Symbol.for("next-patch") in globalThis || "__nextPatched" in fetch) && !isIsolated();

/**
 * Next.js learns that a page is dynamic from a `fetch` in the page's own context, and stops a prerender by throwing
 * from it or never answering. A shared request has only one context, so each call first makes this empty `fetch`.
 */
export async function letNextSteer(cache: RequestCache | undefined): Promise<void> {
  await fetch("data:,edgelock", { method: "POST", ...(cache && { cache }) }).catch((error) => {
    if (isControlFlow(error)) throw error;
  });
}

/** Workers end an invocation 30 s after its answer or its client has gone, and a hold must end before that. */
export const WORKERS_PATIENCE_MS = 20_000;
