/** What the client processes tell the checkers, and ask of the process that runs the round. */

import type { OrderState, StockLevels } from "../../src/objects/inventory-types.js";

/** One clock for every process on the machine, which no client skews. */
export function trueTime(): number {
  const [seconds, nanoseconds] = process.hrtime();
  return seconds * 1000 + nanoseconds / 1e6;
}

export interface Span {
  from: number;
  until: number;
}

/** A lease or a guard's claim, for as long as the library vouched for it. */
export interface HoldRecord {
  type: "hold";
  /** A later record with the same id replaces an earlier one. */
  id: string;
  kind: string;
  names: string[];
  token: number;
  /** Absent for a writer. A reader takes 0 permits. */
  share?: { permits: number; limit: number };
  enteredAt: number;
  /** The last moment at which the lease was said to be valid. Absent if it never was. */
  vouchedAt?: number;
  /** For a quorum: the nodes that granted it, and every renewal of it. */
  nodes?: number[];
}

/** A call that was waiting for a lock, and whose process was alive at `until`. */
export interface WaitRecord extends Span {
  type: "wait";
  /** A later record with the same id replaces an earlier one. */
  id: string;
  lock: string;
}

/** Time for which any lock may stand idle. */
export interface Excuse extends Span {
  type: "excuse";
  /** It can leave a dead waiter in the queue, so the bound counts afresh from its end. */
  restarts?: boolean;
}

export interface Account {
  cents: number;
  entries: number;
}

/** What a transfer answers. Each run of its callback has a `run` of its own. */
export interface Receipt {
  run: string;
  isPaid: boolean;
  /** The payer's account and the payee's, as it found them. */
  found: [Account, Account];
}

export type OrderCall = "reserve" | "confirm" | "cancel" | "refund";

export type Fact = { key: string } & (
  | { type: "once"; value: string }
  /** A value that `fenced` acknowledged writing, one more than the holder had read. */
  | { type: "increment"; value: number }
  | { type: "released early" }
  /** A call ended with a fair error. The key is its kind. */
  | { type: "error" }
  | { type: "loaded"; askedAt: number; loadBeganAt: number }
  | ({ type: "invalidated" } & Span)
  | ({ type: "debounced" } & Span)
  | ({ type: "superseded" } & Span)
  | { type: "counting"; id: number; at: number }
  | { type: "counted"; id: number; isLast: boolean; remaining: number }
  | { type: "opened"; at: number }
  /** A `resume` returned its function's value. */
  | { type: "redeemed" }
  | { type: "stepped"; step: string; at: number }
  /** A webhook's sender got a 2xx. */
  | { type: "acknowledged"; at: number }
  | ({ type: "transferred"; from: string; to: string; cents: number } & Receipt)
  /** A transaction threw an error which says that nothing was written. */
  | { type: "rolled back"; run: string }
  /** An account as a transaction found or left it, in a run whose outcome its caller was given. */
  | ({ type: "balance" } & Account)
  /** A transaction ran under the grant of the one before it. */
  | { type: "followed" }
  | { type: "total"; cents: number }
  | ({ type: "closing balance" } & Account)
  | { type: "ordering"; id: number; call: OrderCall; at: number }
  | ({ type: "ordered"; id: number; call: OrderCall; status: string; remainingMs: number } & Span)
  | { type: "stocktaking"; available: number; reserved: number; sold: number; statuses: string[] }
  /** `size` is what a call in a market asks to hold, buy or keep. */
  | { type: "bidding"; id: number; call: OrderCall; size: number; at: number }
  | ({
      type: "bid";
      id: number;
      call: OrderCall;
      size: number;
      status: string;
      units: number[];
      remainingMs: number;
    } & Span)
  | { type: "topping up"; id: number; at: number }
  | { type: "topped up"; id: number; units: number }
  | { type: "market count"; levels: StockLevels[]; orders: OrderState[][]; added: number[] }
);

export type FactOf<Type extends Fact["type"]> = Fact & { type: Type };

export const TRANSFER_QUEUES = ["transfers", "hot transfers"] as const;
export type TransferQueue = (typeof TRANSFER_QUEUES)[number];
export type Queue = TransferQueue | "webhooks";

export interface StoreRequest {
  type: "store";
  name: string;
  token: number;
  /** Absent for a read. */
  value?: number | undefined;
}

export type Question =
  | StoreRequest
  | { type: "redis"; node: number; commands: string[][] }
  | { type: "job"; queue: Queue }
  /** Its answer says that all that was told before it has arrived. */
  | { type: "flush" };
export type Report = HoldRecord | WaitRecord | Excuse | Fact | { type: "job done"; queue: Queue; id: number };
export type ClientMessage = Report | { type: "question"; id: number; question: Question };
export type RoundMessage = { id: number; result?: unknown; error?: string } | "crowd";
