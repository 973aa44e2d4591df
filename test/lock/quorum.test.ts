import { createLocks } from "edgelock";
import { describe, expect, test } from "vitest";
import { delayReply, hang, holdBack, loseRequest } from "../support/faults.js";
import {
  BUSY,
  failure,
  holdersOf,
  invalid,
  range,
  sleep,
  UNAVAILABLE,
  untilFree,
} from "../support/helpers.js";
import { setUpKind } from "../support/kinds.js";

const setUpQuorum = (options) => setUpKind({ name: "a", nodes: 3 }, options);
const takeDown = (site) => site.harm("*", loseRequest, Infinity);

test("a stalled node is not waited for, and its late grant takes nothing", async () => {
  // Waiting for the stalled node would take longer than the test may.
  const { sites, within } = await setUpQuorum({ timeout: "1min" });
  const stalled = holdBack();
  sites[2].harm("acquire", stalled);
  sites[2].harm("extend", hang);
  expect(await within((lease) => lease.checkpoint().then(() => "done"))).toBe("done");
  await expect.poll(() => sites[2].command("EXISTS", "edgelock:lock:{a}")).toBe(1);
  await stalled.deliver();
  expect(await holdersOf(sites[2].locks(), "a")).toEqual([]);
});

test("a lease outlives the loss of one node's data, but not of two at once", async () => {
  const { sites, take, rivalTries } = await setUpQuorum();
  const lease = await take();
  for (const site of sites) {
    await expect.poll(() => holdersOf(site.locks(), "a")).toMatchObject([{ token: lease.token }]);
  }
  await sites[0].command("FLUSHALL");
  expect(await rivalTries()).toBeNull();
  await lease.checkpoint();
  await expect.poll(() => holdersOf(sites[0].locks(), "a")).toMatchObject([{ token: lease.token }]);
  for (const site of sites.slice(1)) await site.command("FLUSHALL");
  expect(await failure(lease.checkpoint())).toMatchObject({ name: "LeaseLostError" });
});

test("no majority reachable is unavailable, not busy, and leaves nothing taken", async () => {
  const { sites, take } = await setUpQuorum();
  sites.slice(1).forEach(takeDown);
  expect(await failure(take())).toMatchObject(UNAVAILABLE);
  await untilFree(sites[0].locks(), "a");
  expect(sites[0].count("abandon")).toBe(1);
});

test("a minority that was won is given back", async () => {
  const { sites, take } = await setUpQuorum();
  for (const site of sites.slice(1)) await site.locks().acquire("a");
  expect(await failure(take({ wait: 0 }))).toMatchObject(BUSY);
  await expect.poll(() => sites[0].count("abandon")).toBe(1);
  await untilFree(sites[0].locks(), "a");
});

test("tokens rise when the majority changes and one node's clock is an hour ahead", async () => {
  const { sites, within } = await setUpQuorum();
  await sites[0].command("SET", "edgelock:lock:{a}", `v1 ${(Date.now() + 3_600_000) * 1000} 0 \n\n\n`);
  const tokens = [];
  for (const down of [2, 0, 1, 2, 0]) {
    takeDown(sites[down]);
    tokens.push(await within(({ token }) => token));
    sites[down].heal();
  }
  expect(tokens[0]).toBeGreaterThan((Date.now() + 3_000_000) * 1000);
  expect(tokens).toEqual([...new Set(tokens)].sort((a, b) => a - b));
});

test("a node whose first answer is to a vote that was retried after the release is freed too", async () => {
  const { sites, within } = await setUpQuorum({ simulated: { roundTripMs: 2 } });
  sites[2].harm("acquire", loseRequest, 2);
  await within(() => {});
  await sleep(5000);
  expect(sites[2].count("acquire")).toBe(3);
  expect(await holdersOf(sites[2].locks(), "a")).toEqual([]);
});

test("a majority that is slow to agree on the token is waited for, though a node refused", async () => {
  const { sites, take } = await setUpQuorum();
  await sites[1].command("SET", "edgelock:lock:{a}", `v1 ${(Date.now() + 3_600_000) * 1000} 0 \n\n\n`);
  const leftover = await sites[2].locks().acquire("a");
  const adopted = sleep(600);
  sites[0].harm("adoptToken", (forward) => adopted.then(forward));
  // A second ballot would now win on the other two nodes, under the token that is about to be replaced.
  sites[1].harm("acquire", (forward) => forward());
  sites[1].harm("acquire", delayReply(1000));
  sites[2].harm("acquire", (forward) => forward().finally(() => leftover.release()));
  const lease = await take();
  await adopted.then(() => sleep(50));
  await expect.poll(() => holdersOf(sites[0].locks(), "a")).toMatchObject([{ token: lease.token }]);
  await lease.checkpoint();
});

describe("a slow answer that the majority needs is waited for", () => {
  const SLOW = delayReply(700);
  const STEPS = {
    acquire: (_, locks) => locks.acquire("b"),
    extend: (lease) => lease.checkpoint(),
    release: (lease) => lease.release(),
    downgrade: (lease) => lease.downgrade(),
    handOff: (lease) => lease.handOff(),
    forceRelease: ({ token }, locks) => locks.forceRelease("a", { token }),
  };

  test.each(Object.entries(STEPS))("by %s, while other calls are answered promptly", async (script, step) => {
    const { take, locks, harm, clock, events } = await setUpQuorum({ simulated: { roundTripMs: 10 } });
    const lease = await take();
    await clock.pass(100);
    harm(script, SLOW);
    await Promise.all([
      step(lease, locks),
      ...range(5).map((n) => sleep(100 * n).then(() => locks.inspect("c"))),
    ]);
    expect(events.filter(({ type }) => type === "error")).toEqual([]);
  });

  test("by a renewal, when another database has lost the hold", async () => {
    const { take, sites, clock } = await setUpQuorum({ simulated: { roundTripMs: 10 } });
    const lease = await take();
    await clock.pass(100);
    await sites[0].command("FLUSHALL");
    sites[1].harm("extend", SLOW);
    await lease.checkpoint();
    await clock.pass(100);
    expect(await holdersOf(sites[0].locks(), "a")).toMatchObject([{ token: lease.token }]);
  });
});

test("read mode and several names work on a quorum", async () => {
  const { locks } = await setUpQuorum();
  await locks.acquire(["a", "b"], { mode: "read" });
  await locks.acquire("b", { mode: "read" });
  expect(await locks.tryAcquire(["b", "c"])).toBeNull();
  expect((await locks.list()).locks.map(({ name }) => name)).toEqual(expect.arrayContaining(["a", "b"]));
});

test("what a majority cannot make safe is refused by name, before any request", async () => {
  const { sites, take } = await setUpQuorum();
  expect(await failure(take({ fair: true }))).toMatchObject(invalid("fair"));
  expect(await failure(take({ limit: 2 }))).toMatchObject(invalid("limit"));
  const client = sites[0].client();
  expect(() => createLocks({ redis: [client, sites[1].client()], fair: true })).toThrow(
    "`fair` needs a single",
  );
  expect(() => createLocks({ redis: [client, client, client] })).toThrow("lists a client twice");
  expect(sites.flatMap((site) => site.requests)).toEqual([]);
});

test.each([
  [3, "auth"],
  [2, "auth"],
  [1, "unreachable"],
])("with %i wrong tokens and no majority, the reason is %s", async (wrong, reason) => {
  const { sites } = await setUpQuorum();
  if (wrong === 1) takeDown(sites[1]);
  const redis = sites.map((site, index) => site.client(index < wrong ? { token: "wrong" } : {}));
  expect(await failure(createLocks({ redis }).acquire("a"))).toMatchObject({ ...UNAVAILABLE, reason });
  await untilFree(sites[2].locks(), "a");
});
