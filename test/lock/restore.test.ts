import { createLocks, timerHeartbeat } from "edgelock";
import { expect, test } from "vitest";
import { holdBack, loseRequest } from "../support/faults.js";
import { failure, holdersOf, sleep } from "../support/helpers.js";
import { setUpKind } from "../support/kinds.js";

const setUpQuorum = (name = "a", options = {}) =>
  setUpKind({ name, options, nodes: 3 }, { simulated: { roundTripMs: 10 } });
const holdersOn = (site) => sleep(100).then(() => holdersOf(site.locks(), "a"));

/** A lease whose first node has forgotten it. */
async function forgotten() {
  const quorum = await setUpQuorum();
  const lease = await quorum.take({ ttl: "20s" });
  await sleep(100).then(() => quorum.sites[0].command("FLUSHALL"));
  return { ...quorum, lease };
}

test.each([
  ["a mutex", "a", {}],
  ["a reader", "a", { mode: "read" }],
  ["a multi-lock", ["a", "b"], {}],
])(
  "%s is kept when one node is away past the ttl and returns, and then another goes",
  async (_, name, options) => {
    const { sites, within, rivalTries } = await setUpQuorum(name, options);
    async function work() {
      sites[0].harm("*", loseRequest, Infinity);
      await sleep(5000).then(sites[0].heal);
      await sleep(2500).then(() => sites[1].harm("*", loseRequest, Infinity));
      return sleep(10_000).then(rivalTries);
    }
    expect(await within(work, { ttl: "3s", heartbeat: timerHeartbeat() })).toBeNull();
    expect(await holdersOn(sites[0])).toEqual([]);
  },
);

test("a restored hold ends no later than the majority's, even if the request is slow", async () => {
  const { sites, lease } = await forgotten();
  sites[0].harm("restore", (forward) => sleep(1500).then(forward));
  await lease.checkpoint().then(() => sleep(2000));
  const [[restored], [kept]] = await Promise.all([sites[0], sites[1]].map(holdersOn));
  expect(restored.token).toBe(lease.token);
  expect(restored.remainingMs).toBeLessThanOrEqual(kept.remainingMs);
});

test("nothing is restored without a majority of existing holds, or over a rival", async () => {
  const { sites, lease } = await forgotten();
  const rival = await sites[0].locks().acquire("a");
  await lease.checkpoint();
  expect(await holdersOn(sites[0])).toMatchObject([{ token: rival.token }]);
  await sites[1].command("FLUSHALL");
  expect(await failure(lease.checkpoint())).toMatchObject({ name: "LeaseLostError" });
  expect(await holdersOn(sites[1])).toEqual([]);
});

test.each([
  ["released", ({ lease }) => lease.release()],
  ["forced", ({ lease, others }) => others.forceRelease("a", { token: lease.token })],
])("a restore that lands again after the hold was %s brings nothing back", async (_, end) => {
  const quorum = await forgotten();
  const late = holdBack((forward) => forward());
  quorum.sites[0].harm("restore", late);
  await quorum.lease.checkpoint().then(() => sleep(100));
  await end(quorum).then(() => sleep(100));
  await late.deliver();
  expect(await holdersOn(quorum.sites[0])).toEqual([]);
});

test("nor does one that lands for the first time after the release", async () => {
  const { sites, lease } = await forgotten();
  const late = holdBack();
  sites[0].harm("restore", late);
  await lease.checkpoint().then(() => late.captured);
  await lease.release().then(() => sleep(100));
  await late.deliver();
  expect(await holdersOn(sites[0])).toEqual([]);
});

test.each(["none", 0])(
  "three takers that each reach another node first do not split a ticket, with node %s empty",
  async (empty) => {
    const { sites, take } = await setUpQuorum();
    const ticket = await (await take()).handOff();
    await sleep(100).then(() => sites[empty]?.command("FLUSHALL"));
    const clientNearest = (nearest) =>
      createLocks({
        redis: sites.map((site, index) => ({
          exec: (command) => sleep(index === nearest ? 0 : 20).then(() => site.client().exec(command)),
        })),
      });
    const takers = await Promise.allSettled(
      [0, 1, 2].map((nearest) => clientNearest(nearest).resume(ticket)),
    );
    expect(takers.map(({ status, reason }) => reason?.reason ?? status).sort()).toEqual([
      "fulfilled",
      "spent",
      "spent",
    ]);
  },
);
