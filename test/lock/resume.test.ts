import { describe, expect, test } from "vitest";
import { setUpSimulated } from "../support/clock.js";
import { deliverTwice, hang, holdBack, loseReply, loseRequest } from "../support/faults.js";
import { BUSY, failure, holdersOf, lostBecause, sleep } from "../support/helpers.js";
import { KINDS, setUpKind } from "../support/kinds.js";

const FAILURE = new Error("the step failed");
const fail = () => Promise.reject(FAILURE);

async function parked(options) {
  const setting = await setUpSimulated(options);
  return { ...setting, ticket: await (await setting.locks.acquire("a")).handOff({ ttl: "5min" }) };
}

describe.each(KINDS)("$kind", (kind) => {
  test("work that throws parks the lock again, and a retry of the ticket gets a higher token", async () => {
    const { take, others, rivalTries } = await setUpKind(kind, { simulated: true });
    const ticket = await (await take()).handOff({ ttl: "5min" });
    let firstToken;
    const first = others.resume(ticket, ({ token }) => {
      firstToken = token;
      return sleep(40_000).then(fail);
    });
    expect(await sleep(35_000).then(() => failure(others.resume(ticket, expect.unreachable)))).toMatchObject(
      BUSY,
    );
    expect(await failure(first)).toBe(FAILURE);
    expect(await rivalTries(), "a rival between the tries").toBeNull();
    expect(await others.resume(ticket, ({ token }) => token)).toBeGreaterThan(firstToken);
    expect(await failure(others.resume(ticket))).toMatchObject(lostBecause("spent"));
    expect(await rivalTries()).not.toBeNull();
  });
});

test("the ticket keeps its own time, and once that is over a failure frees the lock", async () => {
  const { locks, ticket } = await parked();
  await failure(locks.resume(ticket, () => sleep(100_000).then(fail)));
  const [holder] = await holdersOf(locks, "a");
  expect(holder).toMatchObject({ isHandedOff: true, remainingMs: expect.closeTo(200_000, -3) });
  await failure(locks.resume(ticket, () => sleep(201_000).then(fail)));
  expect(await holdersOf(locks, "a")).toEqual([]);
  expect(await failure(locks.resume(ticket))).toMatchObject(lostBecause("spent"));
});

test.each([
  ["release", (lease) => lease.release()],
  ["handOff", (lease) => lease.handOff()],
  ["downgrade", (lease) => lease.downgrade()],
  ["a lost lease", ({ token }, locks) => locks.forceRelease("a", { token })],
  ["a release that waits for holdUntil", (lease) => lease.holdUntil(sleep(10)) ?? lease.release()],
])("after %s, a throw leaves the ticket spent", async (_, step) => {
  const { locks, ticket } = await parked();
  await failure(locks.resume(ticket, (lease) => step(lease, locks).then(fail)));
  await sleep(100);
  expect(await failure(locks.resume(ticket))).toMatchObject(lostBecause("spent"));
});

test("a taker that is killed spends the ticket", async () => {
  const { locks, ticket } = await parked();
  locks.resume(ticket, hang, { heartbeat: false });
  await sleep(31_000);
  expect(await failure(locks.resume(ticket))).toMatchObject(lostBecause("spent"));
});

test("a taker whose work never began gives the ticket back", async () => {
  const { site, locks, ticket } = await parked();
  const heartbeat = { start: fail };
  expect(await failure(locks.resume(ticket, expect.unreachable, { heartbeat }))).toMatchObject({
    name: "HeartbeatError",
  });
  site.harm("resume", loseReply, 3);
  expect(await failure(locks.resume(ticket, expect.unreachable))).toMatchObject({ reason: "unreachable" });
  expect(await locks.resume(ticket, () => "done")).toBe("done");
});

test.each([loseRequest, loseReply, deliverTwice])("giving back survives $name", async (fault) => {
  const { site, locks, ticket } = await parked();
  site.harm("giveBack", fault);
  await failure(locks.resume(ticket, fail));
  expect(await locks.resume(ticket, () => "done")).toBe("done");
});

test("late copies of a refused duplicate and of a giving back take nothing", async () => {
  const { site, locks, ticket } = await parked();
  const [lateResume, lateGiveBack] = [holdBack(loseRequest), holdBack(loseRequest)];
  site.harm("giveBack", lateGiveBack);
  await failure(
    locks.resume(ticket, async () => {
      site.harm("resume", lateResume);
      await failure(locks.resume(ticket, expect.unreachable));
      throw FAILURE;
    }),
  );
  await lateResume.deliver();
  const holders = await locks.resume(ticket, () => lateGiveBack.deliver().then(() => holdersOf(locks, "a")));
  expect(holders.map(({ isHandedOff }) => isHandedOff)).toEqual([undefined]);
});
