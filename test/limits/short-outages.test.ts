/** The outage cases that are quick enough for `npm test`. */
import { describe, expect, test } from "vitest";
import { unavailable } from "../support/faults.js";
import { failure, range, sleep, UNAVAILABLE } from "../support/helpers.js";
import { setUpWorker } from "../support/simulated-platform.js";
import { MINUTE, OUTAGES, outage, PLATFORMS, SECOND } from "./scenes.js";

describe.each(PLATFORMS)("on %s", (_, setUp) => {
  test.each([
    ["an acquire", "acquire", (locks) => locks.tryWithLock("a", () => "ran")],
    ["a claim", "claim", (locks) => locks.once("a", () => "ran")],
  ])("%s that lands as an outage begins is withdrawn after it", async (_, script, take) => {
    const { invoke, site, outsider, clock } = await setUp();
    site.harm(script, async (forward) => {
      await forward();
      outage(site, SECOND);
      return unavailable();
    });
    expect(await failure(invoke(({ locks }) => take(locks)).result)).toMatchObject(UNAVAILABLE);
    await clock.pass(4 * SECOND);
    expect(await take(outsider)).toMatchObject({ value: "ran" });
  });
});

describe.each(OUTAGES)("five steps that end in one %s outage of 10 s", (_, fault) => {
  test.each([0, 200])(
    "are all recorded within a Worker's subrequests, if they end %i ms apart",
    async (apartMs) => {
      const { invoke, site, outsider, clock } = await setUpWorker();
      const ran = [];
      const step = (locks, index) =>
        locks.once(`step ${index}`, () => sleep(3 * SECOND + index * apartMs).then(() => ran.push(index)));
      const job = (locks) =>
        locks.once("job", () => Promise.all(range(5).map((index) => step(locks, index))));
      invoke(({ locks }) => job(locks));
      await clock.pass(SECOND);
      await outage(site, 10 * SECOND, fault);
      await clock.pass(MINUTE);
      await job(outsider);
      expect(ran).toEqual(range(5));
    },
  );
});
