import { inventory } from "edgelock/objects";
import fc from "fast-check";
import { expect, test } from "vitest";
import { startSite } from "../support/site.js";
import { stageOn } from "../support/stage.js";

const PER_OWNER = 7;

/** The manual's table, over a plain map. Each call has the time and the stock of its step. */
function model() {
  const orders = new Map();
  const find = ({ id, now }) => (orders.get(id)?.until <= now ? undefined : orders.get(id));
  const unitsOf = (status, { now }, owner) =>
    [...orders.values()]
      .filter((order) => order.status === status && order.until > now && (!owner || order.owner === owner))
      .reduce((sum, { units }) => sum + units, 0);

  function sale(step) {
    const { status, units } = find(step) ?? {};
    if (status === "confirmed") return { status, units };
    if (status === "refunded") return { status };
  }

  function peek(step) {
    const [reserved, sold] = [unitsOf("reserved", step), unitsOf("confirmed", step)];
    return { available: Math.max(0, step.stock - reserved - sold), reserved, sold };
  }

  function reserve(step) {
    const { id, units, owner, ttl, now } = step;
    const held = find(step);
    if (held && (held.units !== units || held.owner !== owner)) return { status: "mismatch" };
    if (!held && units > peek(step).available) return { status: "sold-out" };
    const owned = unitsOf("reserved", step, owner) + unitsOf("confirmed", step, owner);
    if (!held && owned + units > PER_OWNER) return { status: "over-limit" };
    orders.set(id, { status: "reserved", units, owner, until: now + ttl });
    return { status: "reserved", units, remainingMs: ttl };
  }

  function settle(step, from, status) {
    if (find(step)?.status === from) Object.assign(find(step), { status, until: Infinity });
    return sale(step);
  }

  function cancel({ id }) {
    orders.delete(id);
    return { status: "cancelled" };
  }

  return {
    peek,
    reserve: (step) => sale(step) ?? reserve(step),
    confirm: (step) => settle(step, "reserved", "confirmed") ?? { status: "expired" },
    cancel: (step) => sale(step) ?? cancel(step),
    refund: (step) => settle(step, "confirmed", "refunded") ?? { status: "not-sold" },
    clear: () => orders.clear(),
  };
}

const anyStep = fc.record({
  call: fc.oneof(
    { arbitrary: fc.constant("reserve"), weight: 10 },
    { arbitrary: fc.constantFrom("confirm", "confirm", "cancel", "refund"), weight: 10 },
    { arbitrary: fc.constant("clear"), weight: 1 },
  ),
  id: fc.constantFrom("a", "b", "sold", "中\n*"),
  units: fc.constantFrom(1, 3, 3, 6),
  owner: fc.constantFrom("ann", "all"),
  ttl: fc.constantFrom(1000, 40_000, 600_000),
  stock: fc.constantFrom(12, 12, 4),
  afterMs: fc.constantFrom(1, 1, 500, 1000, 40_000),
  copy: fc.nat(),
});

test("it agrees with a plain map, while copies of old requests keep landing", async () => {
  const site = await startSite();
  const statuses = new Set();
  await fc.assert(
    fc.asyncProperty(fc.array(anyStep, { minLength: 30, maxLength: 40 }), async (steps) => {
      const [stage, expected] = [stageOn([site]), model()];
      for (const step of steps) {
        const { call, id, units, owner, ttl, stock } = step;
        stage.now += step.afterMs;
        const seats = inventory(stage.locks, "gig", { stock, perOwner: PER_OWNER });
        const answer = await seats[call](id, { units, owner, ttl: `${ttl}ms` });
        expect(answer).toEqual(expected[call]({ ...step, now: stage.now }));
        statuses.add(answer?.status);
        await stage.sent[step.copy % stage.sent.length]();
        expect(await seats.peek()).toEqual(expected.peek({ stock, now: stage.now }));
      }
    }),
    { seed: 7, numRuns: 8, endOnFailure: true },
  );
  expect(statuses.size, "the nine statuses and a clear were all reached").toBe(10);
});
