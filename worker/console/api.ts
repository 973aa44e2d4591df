/** The console is a client of the Worker's own API. */
import type { Peeked } from "../../src/guards/records.js";
import type { Recent, Series } from "../../src/metrics/history.js";
import type { StockLevels } from "../../src/objects/inventory-types.js";
import type { Inspected } from "../../src/survey/inspect-many.js";
import type { Scan } from "../../src/survey/scan.js";
import type { Match } from "../../src/survey/search.js";
import type { Role } from "../auth.js";

export interface Replies {
  "keys/role": { role: Role };
  "locks/scan": Scan;
  "locks/inspect-many": { locks: Inspected[]; waiting: number };
  "locks/force-release": { released: boolean };
  "guards/search": Scan<Match>;
  "guards/peek": Exclude<Peeked, { status: "running" }> | (Peeked & { status: "running"; name: string });
  "guards/forget": { forgotten: boolean };
  "inventory/inspect": Partial<StockLevels & { stock: number }>;
  "metrics/recent": Recent;
  "metrics/series": Series;
}

export type Call = <Path extends keyof Replies>(path: Path, body: object) => Promise<Replies[Path]>;

/** The Worker turned the request down, so it is certain to have changed nothing. */
export class Refusal extends Error {
  constructor(
    message: string,
    readonly isOfKey: boolean,
  ) {
    super(message);
  }
}

// The page is at the app's own path, with or without a trailing slash.
const API = `${location.origin}${location.pathname.replace(/\/$/, "")}/v1`;

const TIMEOUT_MS = 15_000;

export const callWith =
  (key: string): Call =>
  async (path, body) => {
    if (!/^[ -~]+$/.test(key)) throw new Refusal("That is not a key: it is blank, or not plain ASCII.", true);
    const response = await fetch(`${API}/${path}`, {
      method: "POST",
      headers: { authorization: `Bearer ${key}`, "content-type": "application/json" },
      body: JSON.stringify(body),
      signal: AbortSignal.timeout(TIMEOUT_MS),
    }).catch(() => {
      throw new Error("The Worker did not answer.");
    });
    const reply = await response.json().catch(() => undefined);
    if (response.ok && reply) return reply;
    const message = reply?.detail ?? `The Worker's answer (${response.status}) could not be read.`;
    throw response.status >= 400 && response.status < 500
      ? new Refusal(message, response.status === 401)
      : new Error(message);
  };
