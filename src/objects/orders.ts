/** The caller's half of `lua/include/order.lua`: a call about one id, on a cart or on one inventory. */

import { InvalidArgumentError } from "../core/errors.js";
import { readCacheKey, readKey } from "../guards/keys.js";
import type { Readers, Reply } from "../redis/reply.js";
import type { Script, ScriptArgs } from "../redis/script.js";
import * as scripts from "../redis/scripts/objects.generated.js";
import { sharedByCopies } from "../util/copies.js";
import { readEntryTtl, readFlag } from "../util/input.js";
import { merged } from "../util/merged.js";
import { SUFFIXES } from "./inventory-record.js";
import type { CartReserveOptions, Inventory } from "./inventory-types.js";
import { digestOf, type SharedObject } from "./shared-object.js";
import { stampsOf } from "./stamps.js";

/** An inventory's name and options, once checked. */
export interface Source {
  name: string;
  store: object;
  record: SharedObject;
  stock: number;
  perOwner: number;
  rememberMs: number;
}

export type Line = { from: Source; units: number };

export const MOST_UNITS = 1e9;

export const sources = sharedByCopies("inventories", new WeakMap<Inventory, Source>());

const STATUSES = ["cancelled", "not-sold", "absent"];
const REFUSALS = ["sold-out", "over-limit", "mismatch", "expired", "refunded"];
const FULL =
  "does not fit: an inventory holds up to 500,000 entries. Give it `remember`, or spread the stock over several names.";

const noOwner = (): Error => new InvalidArgumentError("owner", "is missing, and `perOwner` needs it.");

function makeReaders(items: number): Readers<unknown> {
  const unitsIn = (reply: Reply): number | number[] =>
    items ? Array.from({ length: items }, () => reply.integer()) : reply.integer();
  const refusal = (status: string) => (reply: Reply) =>
    items ? { status, item: reply.integer() } : { status };
  return {
    ...Object.fromEntries(STATUSES.map((status) => [status, () => ({ status })])),
    ...Object.fromEntries(REFUSALS.map((status) => [status, refusal(status)])),
    reserved(reply) {
      const [units, expiry, now] = [unitsIn(reply), reply.integer(), reply.integer()];
      return { status: "reserved", units, remainingMs: Math.max(0, expiry - now) };
    },
    confirmed: (reply) => ({ status: "confirmed", units: unitsIn(reply) }),
    added: (reply) => ({ status: "added", units: reply.integer() }),
    full: (reply) => new InvalidArgumentError("id", items ? `in item ${reply.integer()} ${FULL}` : FULL),
    "no-owner": noOwner,
  };
}

const readersByItems: Readers<unknown>[] = [];

/** A cart's answers have a list of units, and say which item refused. `items` is 0 for one inventory. */
export function readersFor(items: number): Readers<unknown> {
  readersByItems[items] ??= makeReaders(items);
  return readersByItems[items];
}

export interface Order {
  lines: [Line, ...Line[]];
  readers: Readers<unknown>;
  id: unknown;
  /** Hex digits that keep this id apart from the same id of an order. */
  idPrefix?: string;
  owner?: unknown;
}

/** The receipt is kept under the first inventory. */
export async function send<Answer>(script: Script<never>, order: Order, more?: ScriptArgs): Promise<Answer> {
  const { lines, idPrefix = "" } = order;
  // Release 0.3.0 took ids that this one refuses, and their units must still come back.
  const onlyClears = [scripts.inventoryCancel, scripts.inventoryRefund].includes(script as never);
  const args = merged(more, {
    id: idPrefix + (await digestOf("id", order.id, onlyClears ? readCacheKey : readKey)),
    owner: order.owner === undefined ? "" : await digestOf("owner", order.owner),
    lines: lines
      .map(({ from, units }) => `${from.stock} ${from.perOwner} ${from.rememberMs} ${units};`)
      .join(""),
  });
  const keysOf = { names: lines.map(({ from }) => from.name), suffixes: [...SUFFIXES, `asked:${args.id}`] };
  const { record, store } = lines[0].from;
  const run = record.beginChange();
  const answer = await stampsOf(store).send(
    (stamped, readers) => run(script as Script<ScriptArgs>, merged(args, stamped), readers, { keysOf }),
    order.readers,
  );
  if (answer instanceof Error) throw answer;
  return answer as Answer;
}

export function reserve<Answer>(
  order: Order,
  { owner, ttl, resize = false }: CartReserveOptions,
): Promise<Answer> {
  if (owner === undefined && order.lines.some(({ from }) => from.perOwner)) throw noOwner();
  const args = { ttlMs: readEntryTtl(ttl), resizes: readFlag("resize", resize) };
  return send(scripts.inventoryReserve, merged(order, { owner }), args);
}
