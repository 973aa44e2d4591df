/** An outage neither costs a healthy lease nor leaves anything in the way. */
import { describe, expect, test } from "vitest";
import { holdersOf, range, sleep } from "../support/helpers.js";
import { setUpProcess, setUpWorker } from "../support/simulated-platform.js";
import { MINUTE, OUTAGES, outage, outcomeOf, PLATFORMS, SECOND, takeDown } from "./scenes.js";

describe.each(PLATFORMS)("on %s", (_, setUp) => {
  describe.each(OUTAGES)("a %s outage of 10 s", (_, fault) => {
    /** One outage meets holders of many ages. Gives the ages, in seconds, of those that it cost their lease. */
    async function agesLost(agesS, hold) {
      const { invoke, site, clock } = await setUp();
      const beginsInMs = Math.max(...agesS) * SECOND;
      const holders = agesS.map(async (ageS) => {
        await clock.pass(beginsInMs - ageS * SECOND);
        const work = ({ signal }) => sleep(ageS * SECOND + 25 * SECOND).then(() => signal.throwIfAborted());
        const { result } = invoke(({ locks }) => hold(locks, `age ${ageS}`, work));
        return result.then(
          () => [],
          () => [ageS],
        );
      });
      await clock.pass(beginsInMs);
      await outage(site, 10 * SECOND, fault);
      return (await Promise.all(holders)).flat();
    }
    const withLock = (locks, name, work) => locks.withLock(name, work);
    const once = (locks, name, work) => locks.once(name, work);
    const young = range(22).map((step) => 0.5 + step * 1.5);
    const older = range(14).map((step) => 34 + step * 3);

    test("is survived at any moment of a lock's first lease", async () => {
      expect(await agesLost(young, withLock)).toEqual([]);
    });

    test("is survived at any moment of a claim's first lease", async () => {
      expect(await agesLost(young, once)).toEqual([]);
    });

    test("is survived in later leases", async () => {
      expect(await agesLost(older, withLock)).toEqual([]);
    });
  });
});

describe("an outage that begins as a guard's work ends", () => {
  async function finishInto(setUp, beginOutage) {
    const scene = await setUp();
    const work = () => {
      beginOutage(scene.site);
      return "first";
    };
    const call = scene.invoke(({ locks }) => locks.once("k", work));
    expect(await outcomeOf(call)).toEqual({ status: "ran", value: "first" });
    return { ...scene, call };
  }

  describe.each(OUTAGES)("and is %s", (_, fault) => {
    test("has the record written after 22 s, before the claim runs out", async () => {
      const { outsider, clock } = await finishInto(setUpProcess, (site) => outage(site, 22 * SECOND, fault));
      await clock.pass(22 * SECOND);
      const duplicate = await outsider.once("k", () => "again", { wait: "1min" });
      expect(duplicate).toEqual({ status: "replayed", value: "first" });
    });

    test.each([2, 13])("has the record written after %i minutes", async (minutes) => {
      const { outsider, clock } = await finishInto(setUpProcess, (site) =>
        outage(site, minutes * MINUTE, fault),
      );
      await clock.pass((minutes + 2) * MINUTE);
      expect(await outsider.once("k", () => "again")).toEqual({ status: "replayed", value: "first" });
    });

    test("lets the process exit while the record is still being retried", async () => {
      const { call, clock } = await finishInto(setUpProcess, (site) => takeDown(site, fault));
      const answeredAt = clock.now();
      while (call.keepsProcessAlive && clock.now() - answeredAt < MINUTE) await clock.pass(250);
      expect(clock.now() - answeredAt, "ms until it may exit").toBeLessThanOrEqual(30 * SECOND);
      const { requests } = call;
      await clock.pass(5 * MINUTE);
      expect(call.requests, "requests, had it lived on").toBeGreaterThan(requests);
    });

    test("is given up on after 15 minutes", async () => {
      const { call, clock } = await finishInto(setUpProcess, (site) => takeDown(site, fault));
      await clock.pass(15.5 * MINUTE);
      const { requests } = call;
      await clock.pass(30 * MINUTE);
      expect(call).toMatchObject({ requests, connected: 0 });
    });

    test("does not spend a Worker's subrequests", async () => {
      const { call, clock } = await finishInto(setUpWorker, (site) => takeDown(site, fault));
      await clock.pass(16 * MINUTE);
      expect(call.requests, "requests").toBeLessThanOrEqual(30);
    });
  });
});

test("a long outage under a grown lease leaves a request for the release", async () => {
  const { invoke, site, outsider, clock } = await setUpWorker();
  const call = invoke(({ locks }) => locks.withLock("a", () => sleep(14 * MINUTE)));
  await clock.pass(8 * MINUTE);
  await outage(site, 5 * MINUTE);
  await outcomeOf(call);
  expect(call.requests, "requests").toBeLessThanOrEqual(50);
  expect(site.count("release"), "releases").toBe(1);
  expect(await holdersOf(outsider, "a")).toEqual([]);
});
