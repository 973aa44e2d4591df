import { idempotencyGuard } from "edgelock/http";
import { expect, test } from "vitest";
import { setUpSimulated } from "../support/clock.js";
import { answer, loseRequest } from "../support/faults.js";
import { failure, holdersOf, sleep } from "../support/helpers.js";
import { KINDS, setUpKind } from "../support/kinds.js";
import { frozenWaiter } from "../support/waiters.js";

test.each(KINDS)("$kind: a wait says who blocked it and what it cost, at no extra request", async (kind) => {
  const { take, rivalTakes, events, sites, harm } = await setUpKind(kind, { simulated: true });
  const sent = () => sites.flatMap((site) => site.requests).filter((script) => script !== "release");
  const rival = await rivalTakes({ label: "nightly; 中" });
  await sleep(100);
  let before = sent().length;
  harm("acquire", loseRequest);
  const busy = await failure(take({ wait: 300 }));
  expect(busy).toMatchObject({
    lock: kind.name,
    blockedBy: "nightly; 中",
    message: expect.stringMatching(/"a".*nightly; 中/),
  });
  expect(events.at(-1)).toMatchObject({
    type: "busy",
    kind: "lock",
    blockedBy: "nightly; 中",
    requests: sent().length - before,
  });

  before = sent().length;
  sleep(300).then(rival.release);
  await take();
  expect(events.at(-1)).toMatchObject({
    type: "acquired",
    blockedBy: "nightly; 中",
    requests: sent().length - before,
  });
});

test("a guard's error names the run in the way, and its public 409 does not", async () => {
  const { locks } = await setUpSimulated();
  const load = (options) => locks.singleFlight("k", () => sleep(1000), { cacheFor: "1s", ...options });
  const [, busy] = await Promise.all([
    load({ label: "warm-up" }),
    failure(sleep(10).then(() => load({ wait: 0 }))),
  ]);
  expect(busy).toMatchObject({ lock: "k", blockedBy: "warm-up" });

  const guarded = idempotencyGuard(locks, { scope: () => "u1", label: "warm-up" }, () =>
    sleep(1000, new Response()),
  );
  const send = () =>
    guarded(new Request("https://shop.example/", { method: "POST", headers: { "idempotency-key": "k" } }));
  const [, duplicate] = await Promise.all([send(), sleep(100).then(send)]);
  expect(duplicate.status).toBe(409);
  expect(await duplicate.text()).not.toMatch(/warm-up|idempotency:/);
});

test("an error event has its call's kind, and a failed look-up names no lock", async () => {
  const { site, locks } = await setUpSimulated();
  site.harm("*", answer(401, { error: "WRONGPASS" }), Infinity);
  for (const call of [
    () => locks.once("k", () => 1),
    () => locks.inspect("typed"),
    () => locks.list({ prefix: "typed" }),
    () => locks.peek("typed"),
  ])
    await failure(call());
  expect(site.events.filter(({ type }) => type === "error").map(({ kind, name }) => [kind, name])).toEqual([
    ["once", "k"],
    ["lock", []],
    ["lock", []],
    ["once", []],
  ]);
});

test("a handed-off lock and a queue with no holder show as what they are", async () => {
  const { site, locks } = await setUpSimulated();
  await (await locks.acquire("a")).handOff();
  expect(await holdersOf(locks, "a")).toMatchObject([{ isHandedOff: true }]);
  const holder = await locks.acquire("b");
  await frozenWaiter(site, "b").then(holder.release);
  expect((await locks.list()).locks).toMatchObject([{ name: "a" }]);
  expect((await locks.list({ includeUnheld: true })).locks[1]).toEqual({
    name: "b",
    holders: [],
    waiters: 1,
  });
});
