/** A Durable Object's stream has the subrequests of one invocation. */
import { HeartbeatObject } from "edgelock/cloudflare";
import { createApp } from "edgelock/worker";
import { expect, test } from "vitest";
import { API_KEY, posting } from "../support/api.js";
import { unavailable } from "../support/faults.js";
import { sleep } from "../support/helpers.js";
import { SIMULATED_ENV, setUpWorker } from "../support/simulated-platform.js";

test.each([
  ["every other renewal fails", (count, forward) => (count % 2 ? forward() : unavailable())],
  ["its last renewals overlap", (count, forward) => (count < 45 ? forward() : sleep(1100).then(unavailable))],
])("a stream that is never rotated ends after 48 requests, when %s", async (_, fault) => {
  const { invoke, site } = await setUpWorker();
  const env = { ...SIMULATED_ENV, API_KEY };
  const acquire = () => createApp().request("/v1/locks/acquire", posting({ name: "a", ttl: "3s" }), env);
  const { lease } = await (await invoke(acquire).result).json();
  site.harm("extend", (forward) => fault(site.count("extend"), forward), Infinity);

  const stream = invoke(async () => {
    const request = new Request("https://object.test", posting({ lease }));
    return (await new HeartbeatObject({}, env).fetch(request)).text();
  });
  expect.soft(await stream.result).toMatch(/"rotate".*"renewed".*"rotate"\}\n\n$/s);
  expect(stream.requests).toBe(48);
});
