/** The manual's rules for inventories and carts, over plain maps. It counts everything afresh for each answer. */
import { sum } from "../../tooling/statistics.js";

const DEFAULT_TTL_MS = 600_000;

/** `world.now` is the time. `stock` may be changed between calls. */
export function modelInventory(world, { stock = 0, perOwner = Infinity, rememberMs = Infinity }) {
  const [holds, records, additions, bought] = [new Map(), new Map(), new Map(), new Map()];
  const live = (map, id) => (map.get(id)?.until > world.now ? map.get(id) : undefined);
  const heldBy = (isCounted) =>
    sum(
      [...holds.values()]
        .filter((each) => each.until > world.now && isCounted(each))
        .map(({ units }) => units),
    );
  const soldIn = (record) => (record?.status === "confirmed" ? record.units : 0);

  const self = {
    stock,
    added: 0,
    holds,
    hold: (id) => live(holds, id),
    sale: (id) => (live(records, id)?.status === "capped" ? undefined : live(records, id)),
    cap: (id) => (live(records, id)?.status === "capped" ? live(records, id).units : Infinity),
    record(id, record) {
      const { owner } = record;
      bought.set(owner, (bought.get(owner) ?? 0) + soldIn(record) - soldIn(live(records, id)));
      records.set(id, { ...record, until: world.now + rememberMs });
      if (record.status !== "capped") holds.delete(id);
    },
    refusal(id, units, owner) {
      const more = units - (self.hold(id)?.units ?? 0);
      if (more <= 0) return;
      if (more > self.peek().available) return "sold-out";
      if (heldBy((each) => each.owner === owner) + (bought.get(owner) ?? 0) + more > perOwner)
        return "over-limit";
    },
    peek() {
      const [reserved, sold] = [heldBy(() => true), sum([...bought.values()])];
      return { available: Math.max(0, self.stock + self.added - reserved - sold), reserved, sold };
    },
    get(id) {
      const [sale, hold] = [self.sale(id), self.hold(id)];
      if (sale)
        return sale.status === "refunded"
          ? { status: "refunded" }
          : { status: "confirmed", units: sale.units };
      return hold
        ? { status: "reserved", units: hold.units, remainingMs: hold.until - world.now }
        : { status: "absent" };
    },
    add(id, asked) {
      if (!live(additions, id)) {
        const units = Math.max(asked, 0 - self.peek().available);
        additions.set(id, { units, until: world.now + rememberMs });
        self.added += units;
      }
      return { status: "added", units: additions.get(id).units };
    },
    clear() {
      for (const map of [holds, records, additions, bought]) map.clear();
      self.added = 0;
    },
  };
  return self;
}

/** An item with no `units` confirms those that are reserved. Every call gives an owner. */
export function modelCart(world, items) {
  function refusal(reasonOf) {
    const reasons = items.map(reasonOf);
    const item = reasons.findIndex(Boolean);
    return item < 0 ? undefined : { status: reasons[item], item };
  }

  function finished(id, owner) {
    const sales = items.map(({ from }) => from.sale(id));
    const isSold = (at) => sales[at]?.status === "confirmed";
    const mismatch =
      refusal((_, at) => isSold(at) && owner && sales[at].owner !== owner && "mismatch") ??
      refusal((_, at) => isSold(at) && sales.includes(undefined) && "mismatch");
    if (mismatch) return mismatch;
    if (!sales.some((_, at) => isSold(at))) return refusal((_, at) => sales[at] && "refunded");
    return { status: "confirmed", units: sales.map(({ units }, at) => (isSold(at) ? units : 0)) };
  }

  function reserve(id, { owner, ttlMs, resize }) {
    const refused = refusal(({ from, units }) => {
      const hold = from.hold(id);
      const differs = hold && (hold.owner !== owner || (hold.units !== units && !resize));
      return differs ? "mismatch" : from.refusal(id, units, owner);
    });
    if (refused) return refused;
    const leftMs = items.map(({ from }) => (from.hold(id)?.until ?? 0) - world.now);
    const remainingMs = ttlMs ?? Math.max(DEFAULT_TTL_MS, ...leftMs);
    for (const { from, units } of items) from.holds.set(id, { units, owner, until: world.now + remainingMs });
    return { status: "reserved", units: items.map(({ units }) => units), remainingMs };
  }

  function confirm(id, { owner }) {
    const sold = items.map(({ from, units }) => Math.min(units ?? from.hold(id)?.units, from.cap(id)));
    const refused = refusal(({ from, units }, at) => {
      const hold = from.hold(id);
      if (!hold && units === undefined) return "expired";
      return hold && hold.owner !== owner ? "mismatch" : from.refusal(id, sold[at], owner);
    });
    if (refused) return refused;
    for (const [at, { from }] of items.entries())
      from.record(id, { status: "confirmed", units: sold[at], owner });
    return { status: "confirmed", units: sold };
  }

  function cancel(id) {
    for (const { from } of items) from.holds.delete(id);
    return { status: "cancelled" };
  }

  function refund(id, { keep = 0 }) {
    for (const { from } of items) {
      const sale = from.sale(id);
      if (!sale && keep < from.cap(id))
        from.record(id, { status: keep ? "capped" : "refunded", units: keep });
      if (sale?.status === "confirmed" && (keep < sale.units || keep === 0))
        from.record(id, { status: keep ? "confirmed" : "refunded", units: keep, owner: sale.owner });
    }
    const sales = items.map(({ from }) => from.sale(id));
    if (sales[0]?.status === "confirmed") return { status: "confirmed", units: [sales[0].units] };
    return { status: sales.some((sale) => sale?.owner) ? "refunded" : "not-sold" };
  }

  return {
    reserve: (id, options) => finished(id, options.owner) ?? reserve(id, options),
    confirm: (id, options) => finished(id, options.owner) ?? confirm(id, options),
    cancel: (id) => finished(id) ?? cancel(id),
    refund,
  };
}

/** A cart of one's answer, as an inventory gives it. */
export const alone = ({ item: _, units, ...answer }) => (units ? { ...answer, units: units[0] } : answer);
