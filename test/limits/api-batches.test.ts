/** The HTTP API's batch routes within a Worker's subrequests. */
import { createApp } from "edgelock/worker";
import { describe, expect, test } from "vitest";
import { API_KEY, posting } from "../support/api.js";
import { range } from "../support/helpers.js";
import { SIMULATED_ENV, setUpWorker } from "../support/simulated-platform.js";
import { MINUTE, OUTAGES, outage, SECOND, statusesOf, takeDown } from "./scenes.js";

const ENV = { ...SIMULATED_ENV, API_KEY };
const keys = range(100);

async function setUpApi() {
  const { invoke, ...scene } = await setUpWorker();
  const app = createApp();
  /** Also waits out the background retries, which spend the same invocation's requests. */
  async function post(route, body) {
    const call = invoke(() => app.request(`/v1/guards/${route}`, posting(body), ENV));
    const response = await call.result;
    const { results } = await response.json();
    await scene.clock.pass(20 * MINUTE);
    return { status: response.status, results, requests: call.requests };
  }
  return { ...scene, post };
}

describe.each(OUTAGES)("in a %s outage", (_, fault) => {
  test("claim-each is a 503, within 50 requests", async () => {
    const { site, post } = await setUpApi();
    takeDown(site, fault);
    const { status, requests } = await post("claim-each", { keys });
    expect(status).toBe(503);
    expect(requests).toBeLessThanOrEqual(50);
  });

  test.each([10, 2000])("of %i s, complete-each keeps to 50, and a repeat stores all", async (seconds) => {
    const { site, post } = await setUpApi();
    const { results } = await post("claim-each", { keys, ttl: "1h" });
    const claims = results.map(({ claim }) => ({ claim, value: 1 }));
    const over = outage(site, seconds * SECOND, fault);
    expect((await post("complete-each", { claims })).requests).toBeLessThanOrEqual(50);
    await over;
    expect(statusesOf((await post("complete-each", { claims })).results)).toEqual({ stored: 100 });
  });
});
