/** More callers than a lock can serve, on the simulated clock, so that the machine's speed does not count. */
import { expect, test } from "vitest";
import { edgelockCaller, KINDS, offer } from "../../bench/load.js";
import { startSimulatedSite } from "../support/clock.js";

const OVERLOAD = {
  leaving: "signal",
  holds: "steady",
  holdMs: 100,
  roundTripMs: 20,
  patienceMs: 1500,
  measureMs: 4000,
};

test.each([
  ["mutex", 2, "signal", 0.8],
  ["mutex", 5, "signal", 0.8],
  ["mutex", 3, "killed", 0.6],
  ["read/write", 2, "signal", 0.8],
  ["semaphore", 2, "signal", 0.8],
  ["multi", 3, "signal", 0.8],
  ["fair", 2, "signal", 0.3],
])(
  "a %s at %i times its capacity, whose callers leave by %s, grants %f of it",
  async (kind, times, leaving, least) => {
    const site = await startSimulatedSite({ roundTripMs: 20 });
    const { share } = await offer(
      { ...OVERLOAD, kind: KINDS[kind], times, leaving },
      edgelockCaller(() => [site.client()]),
    );
    expect(share).toBeGreaterThan(least);
  },
);

test.each([0, 1, 2, "none"])("a contended quorum keeps granting with node %s down", async (down) => {
  const sites = await Promise.all(
    [10, 80, 150].map((ms) => startSimulatedSite({ roundTripMs: () => ms * (0.8 + 0.4 * Math.random()) })),
  );
  sites[down]?.harm("*", () => Promise.reject(new Error("down")), Infinity);
  const load = {
    ...OVERLOAD,
    kind: KINDS.mutex,
    times: 2,
    roundTripMs: 80,
    patienceMs: 2000,
    measureMs: 15_000,
  };
  const { share } = await offer(
    load,
    edgelockCaller(() => sites.map((site) => site.client())),
  );
  expect(share).toBeGreaterThan(0.3);
});
