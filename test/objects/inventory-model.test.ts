import { cart, inventory } from "edgelock/objects";
import fc from "fast-check";
import { expect, test } from "vitest";
import { startSite } from "../support/site.js";
import { stageOn } from "../support/stage.js";
import { alone, modelCart, modelInventory } from "./inventory-oracle.js";

const DAY_MS = 86_400_000;
const weighted = (weights) =>
  fc.oneof(...Object.entries(weights).map(([call, weight]) => ({ arbitrary: fc.constant(call), weight })));

const anyStep = fc.record({
  call: weighted({ reserve: 14, confirm: 8, cancel: 3, refund: 4, add: 4, clear: 1 }),
  names: fc.constantFrom(["seats"], ["credits"], ["seats", "credits"], ["credits", "seats"]),
  id: fc.constantFrom("a", "b", "sold", "中\n*"),
  units: fc.array(fc.constantFrom(1, 3, 3, 6), { minLength: 2, maxLength: 2 }),
  sells: fc.constantFrom(undefined, undefined, 0, 2, 7),
  keep: fc.constantFrom(0, 1, 2),
  added: fc.constantFrom(9, 9, 4, -5, -50),
  owner: fc.constantFrom("ann", "ann", "ann", "all"),
  ttlMs: fc.constantFrom(undefined, 1000, 40_000, DAY_MS),
  resize: fc.boolean(),
  stock: fc.constantFrom(12, 12, 4),
  afterMs: fc.constantFrom(1, 1, 1, 500, 1000, 40_000, DAY_MS, 3 * DAY_MS),
  copy: fc.nat(),
});

/** Makes the step's call on the real inventories and on their models, and gives both answers. */
async function answersTo(step, stage, real, models) {
  const { call, names, id, owner, ttlMs, resize, keep } = step;
  const [first] = names;
  if (call === "add") return [await real[first].add(id, step.added), models[first].add(id, step.added)];
  if (call === "clear") return [await real[first].clear(), models[first].clear()];

  const itemsIn = (all, units) => names.map((name, at) => ({ from: all[name], units: units[at] }));
  const terms = { owner, resize, ttl: ttlMs && `${ttlMs}ms` };
  if (names.length > 1) {
    const options = { reserve: [terms], confirm: [{ owner }] }[call] ?? [];
    const answer = await cart(itemsIn(real, step.units))[call](id, ...options);
    return [answer, modelCart(stage, itemsIn(models, step.units))[call](id, { owner, ttlMs, resize })];
  }
  const units = call === "confirm" ? step.sells : step.units[0];
  const options =
    { reserve: [{ ...terms, units }], confirm: [{ units, owner }], refund: [{ keep }] }[call] ?? [];
  const answer = await real[first][call](id, ...options);
  return [answer, alone(modelCart(stage, itemsIn(models, [units]))[call](id, step))];
}

test("every call agrees with plain maps, while copies of old requests keep landing", async () => {
  const site = await startSite();
  const statuses = new Set();
  await fc.assert(
    fc.asyncProperty(fc.array(anyStep, { minLength: 40, maxLength: 50 }), async (steps) => {
      const stage = stageOn([site]);
      const models = {
        seats: modelInventory(stage, { perOwner: 9 }),
        credits: modelInventory(stage, { rememberMs: 4 * DAY_MS }),
      };
      for (const step of steps) {
        stage.now += step.afterMs;
        models.seats.stock = step.stock;
        const real = {
          seats: inventory(stage.locks, "seats", { stock: step.stock, perOwner: 9 }),
          credits: inventory(stage.locks, "credits", { remember: "4d" }),
        };
        const [answer, expected] = await answersTo(step, stage, real, models);
        expect(answer).toEqual(expected);
        statuses.add(answer?.status);
        await stage.sent[step.copy % stage.sent.length]();
        for (const name of step.names) {
          expect(await real[name].peek()).toEqual(models[name].peek());
          expect(await real[name].get(step.id)).toEqual(models[name].get(step.id));
        }
      }
    }),
    { seed: 7, numRuns: 8, endOnFailure: true },
  );
  expect(statuses.size, "the ten statuses and a clear were all reached").toBe(11);
});
