import type { Duration } from "../util/input.js";
import type { ObjectId } from "./shared-object.js";

export interface InventoryOptions {
  /** The units on sale from the start, with those that have been sold. Default 0. `add` gives more. */
  stock?: number | string;
  /** The most units that one `owner` may have, reserved and bought together. */
  perOwner?: number | string | undefined;
  /** How long a finished id is kept after its last change: `"4d"` to `"366d"`. By default, until `clear`. */
  remember?: string | undefined;
}

export interface CartReserveOptions {
  /** Whose the units are. `perOwner` needs it. */
  owner?: ObjectId | undefined;
  /** How long they are held, with a unit. By default `"10min"`, or longer if the reservation has longer left. */
  ttl?: Duration | undefined;
  /** Lets a reservation change to these units. If it cannot grow, it stays as it was. */
  resize?: boolean | undefined;
}

export interface ReserveOptions extends CartReserveOptions {
  /** 1 (the default) to a billion. It gets all of them or none. */
  units?: number | string | undefined;
}

export interface ConfirmOptions {
  /** Exactly how many to sell, from 0, with or without a reservation. By default, those that are reserved. */
  units?: number | string | undefined;
  /** By default, the reservation's owner. */
  owner?: ObjectId | undefined;
}

export interface StockLevels {
  /** The units that can be reserved now. Never negative. */
  available: number;
  reserved: number;
  /** Confirmed, and not refunded. */
  sold: number;
}

type Reserved<Units> = { status: "reserved"; units: Units; remainingMs: number };
type Confirmed<Units> = { status: "confirmed"; units: Units };
type Refused<Where> = Where & { status: "sold-out" | "over-limit" | "mismatch" | "refunded" };

export type Reservation<Units = number, Where = unknown> =
  Reserved<Units> | Confirmed<Units> | Refused<Where>;
export type Confirmation<Units = number, Where = unknown> =
  Confirmed<Units> | Refused<Where> | (Where & { status: "expired" });
export type Cancellation = { status: "cancelled" | "refunded" } | Confirmed<number>;
export type SaleRefund = { status: "refunded" | "not-sold" } | Confirmed<number>;
export type OrderState = Reserved<number> | Confirmed<number> | { status: "refunded" | "absent" };

export interface Inventory {
  /** Holds units for `id`. A repeat takes nothing more, and renews the `ttl`. */
  reserve(id: ObjectId, options?: ReserveOptions): Promise<Reservation>;
  /** Sells to `id`, and gives back the rest of its reservation. An id's first sale is final. */
  confirm(id: ObjectId, options?: ConfirmOptions): Promise<Confirmation>;
  /** Ends the reservation, if there is one. It never undoes a sale. */
  cancel(id: ObjectId): Promise<Cancellation>;
  /** Leaves at most `keep` units sold to `id`, by default none, even if its sale is still to come. */
  refund(id: ObjectId, options?: { keep?: number | string | undefined }): Promise<SaleRefund>;
  /** Adds units once for each `id`. A negative number takes back only available ones. It answers how many moved. */
  add(id: ObjectId, units: number | string): Promise<{ status: "added"; units: number }>;
  get(id: ObjectId): Promise<OrderState>;
  peek(): Promise<StockLevels>;
  /** Forgets every sale, reservation and addition, so exactly `stock` is on sale again. */
  clear(): Promise<void>;
}

export interface CartItem {
  from: Inventory;
  /** 0 to a billion. Default 1. */
  units?: number | string | undefined;
}

/** `item` is the index, from 0, of the cart's item that refused. */
type AtItem = { item: number };

/** Each call changes all of the cart's inventories or none. An answer's `units` has a number for each item. */
export interface Cart {
  reserve(id: ObjectId, options?: CartReserveOptions): Promise<Reservation<number[], AtItem>>;
  /** Sells exactly the units listed, with or without a reservation. */
  confirm(
    id: ObjectId,
    options?: Pick<ConfirmOptions, "owner">,
  ): Promise<Confirmed<number[]> | Refused<AtItem>>;
  cancel(
    id: ObjectId,
  ): Promise<{ status: "cancelled" } | Confirmed<number[]> | (AtItem & { status: "mismatch" | "refunded" })>;
  /** Refunds every item in full. To refund a part, call that inventory's own `refund`. */
  refund(id: ObjectId): Promise<{ status: "refunded" | "not-sold" }>;
}
