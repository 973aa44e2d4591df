import { InvalidArgumentError } from "../core/errors.js";
import { clientOf, type Locks } from "../locks/create-locks.js";
import type { Readers, Reply } from "../redis/reply.js";
import type { Script, ScriptArgs } from "../redis/script.js";
import * as scripts from "../redis/scripts/objects.generated.js";
import { type Duration, readEntryTtl, readInteger, readOptions } from "../util/input.js";
import { ignore } from "../util/time.js";
import { inventoryRecord, readLevels, type StockLevels } from "./inventory-record.js";
import { digestOf, type ObjectId } from "./shared-object.js";
import { type Stamped, Stamps } from "./stamps.js";

export type { StockLevels };

export interface InventoryOptions {
  /** The total that was ever on sale, with what has been sold. Raise it to restock. */
  stock: number | string;
  /** The most units that one `owner` may have, reserved and bought together. */
  perOwner?: number | string | undefined;
}

export interface ReserveOptions {
  /** 1 (the default) to a billion. It gets all of them or none. */
  units?: number | string | undefined;
  /** Whose they are. `perOwner` needs it. */
  owner?: ObjectId | undefined;
  /** How long they are held. Default `"10min"`. */
  ttl?: Duration | undefined;
}

type Confirmed = { status: "confirmed"; units: number };
type Refunded = { status: "refunded" };

export type Reservation =
  | { status: "reserved"; units: number; remainingMs: number }
  | { status: "sold-out" | "over-limit" | "mismatch" }
  | Confirmed
  | Refunded;
export type Confirmation = Confirmed | { status: "expired" } | Refunded;
export type Cancellation = { status: "cancelled" } | Confirmed | Refunded;
export type SaleRefund = Refunded | { status: "not-sold" };

export interface Inventory {
  /** Holds units for `id`. A repeat takes nothing more, and renews the `ttl`. */
  reserve(id: ObjectId, options?: ReserveOptions): Promise<Reservation>;
  /** Turns the reservation into a sale. `"expired"` if `id` holds none. */
  confirm(id: ObjectId): Promise<Confirmation>;
  /** Ends the reservation, if there is one. It never undoes a sale. */
  cancel(id: ObjectId): Promise<Cancellation>;
  /** Puts a sale's units back, once. From then on every call for `id` answers `"refunded"`. */
  refund(id: ObjectId): Promise<SaleRefund>;
  peek(): Promise<StockLevels>;
  /** Forgets every sale and reservation, so the whole `stock` is on sale again. */
  clear(): Promise<void>;
}

/** Readers for replies that are only a status. */
const plain = <Status extends string>(...statuses: Status[]): Readers<{ status: Status }> =>
  Object.fromEntries(statuses.map((status) => [status, () => ({ status })]));

const SOLD: Readers<Confirmed | Refunded> = {
  confirmed: (reply) => ({ status: "confirmed", units: reply.integer() }),
  refunded: () => ({ status: "refunded" }),
};

function reserved(reply: Reply): Reservation {
  const [units, expiry, now] = [reply.integer(), reply.integer(), reply.integer()];
  return { status: "reserved", units, remainingMs: Math.max(0, expiry - now) };
}

function full(): never {
  throw new InvalidArgumentError(
    "id",
    "does not fit: an inventory holds up to 500,000 entries for its sales and reservations. Spread the stock " +
      "over several names.",
  );
}

/**
 * Units that are reserved, then sold or given back. It needs no lock, and never sells more than `stock`.
 *
 * @example
 * const seats = inventory(locks, "gig:7", { stock: 200, perOwner: 2 });
 * const { status } = await seats.reserve(orderId, { units: 2, owner: userId });
 */
export function inventory(locks: Locks, name: string, given: InventoryOptions): Inventory {
  const options = readOptions(given, ["stock", "perOwner"]);
  const stock = readInteger("stock", options.stock, 0);
  const perOwner = options.perOwner === undefined ? 0 : readInteger("perOwner", options.perOwner, 1);
  const record = inventoryRecord(locks, name);
  const stamps = Stamps.of(clientOf(locks));

  async function change<T, Args extends ScriptArgs>(
    script: Script<Args & Stamped & { id: string; stock: number; resendMs: number }>,
    givenId: unknown,
    args: Args,
    readers: Readers<T>,
  ): Promise<T> {
    const id = await digestOf("id", givenId);
    const run = record.beginChange();
    return stamps.send<T>(
      (stamped, all) =>
        run(script, { ...args, ...stamped, id, stock } as never, all, { alsoKeys: [`asked:${id}`] }),
      readers,
    );
  }

  async function readOwner(owner: unknown): Promise<string> {
    if (owner !== undefined) return digestOf("owner", owner);
    if (perOwner) throw new InvalidArgumentError("owner", "is missing, and `perOwner` needs it.");
    return "";
  }

  return {
    async reserve(id, reserveOptions) {
      const { units = 1, owner, ttl = "10min" } = readOptions(reserveOptions, ["units", "owner", "ttl"]);
      const args = {
        units: readInteger("units", units, 1, 1e9),
        ttlMs: readEntryTtl(ttl),
        owner: await readOwner(owner),
        perOwner,
      };
      const readers: Readers<Reservation> = {
        ...SOLD,
        ...plain("sold-out", "over-limit", "mismatch"),
        reserved,
        full,
      };
      return change(scripts.inventoryReserve, id, args, readers);
    },
    confirm: (id) =>
      change<Confirmation, ScriptArgs>(scripts.inventoryConfirm, id, {}, { ...SOLD, ...plain("expired") }),
    cancel: (id) =>
      change<Cancellation, ScriptArgs>(scripts.inventoryCancel, id, {}, { ...SOLD, ...plain("cancelled") }),
    refund: (id) => change(scripts.inventoryRefund, id, {}, plain("refunded", "not-sold")),
    async peek() {
      const { available, reserved, sold } = await readLevels(record, { stock, stamp: stamps.next() });
      return { available, reserved, sold };
    },
    async clear() {
      const run = record.beginChange();
      await stamps.send((stamped, all) => run(scripts.inventoryClear, stamped, all), { cleared: ignore });
    },
  };
}
