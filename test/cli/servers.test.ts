import { once } from "node:events";
import { get } from "node:http";
import { createLocks } from "edgelock";
import { embeddedRedis } from "edgelock/testing";
import { expect, test } from "vitest";
import { freePort } from "../../tooling/free-port.js";
import { cli, startCli } from "../support/cli.js";
import { setUp } from "../support/site.js";

test("dev serves a database at the variables that it prints, until Ctrl+C", async () => {
  const port = await freePort();
  const dev = startCli({}, "dev", "--port", port, "--token", "local");
  await dev.printed(`UPSTASH_REDIS_REST_URL=http://127.0.0.1:${port}\nUPSTASH_REDIS_REST_TOKEN=local\n`);
  const env = Object.fromEntries(dev.output.stdout.split("\n").map((line) => line.split("=")));
  expect(await createLocks({ env }).withLock("a", () => "ran")).toBe("ran");
  expect(await cli({}, "dev", "--port", port)).toMatchObject({
    status: 64,
    stderr: expect.stringContaining("--port"),
  });
  dev.child.kill("SIGINT");
  expect((await dev.ended).status).toBe(0);
});

test.for([{ port: 65536 }, { token: "" }, { token: "a\nb" }])("embeddedRedis refuses %j", async (options) => {
  await expect(embeddedRedis(options)).rejects.toMatchObject({ argument: Object.keys(options)[0] });
});

test("console works with the run's key, and only from its own page", async () => {
  const { site, locks } = await setUp({ prefix: "app" });
  const { token } = await locks.acquire("a");
  const served = startCli({ ...site.env, ADMIN_KEY: "deployed" }, "console", "--json", "--prefix", "app");
  await served.printed("\n");
  const { url, key } = JSON.parse(served.output.stdout);
  const release = (key, headers = {}) =>
    fetch(`${url}/v1/locks/force-release`, {
      method: "POST",
      headers: { authorization: `Bearer ${key}`, "content-type": "application/json", ...headers },
      body: JSON.stringify({ name: "a", token }),
    });

  const page = await fetch(url);
  expect(page.headers.get("content-security-policy")).toContain("frame-ancestors 'none'");
  expect((await release("deployed")).status).toBe(401);
  expect((await release(key, { origin: "http://other.example" })).status).toBe(403);
  const [rebound] = await once(get(url, { headers: { host: "localhost.other.example" } }), "response");
  expect(rebound.resume().statusCode).toBe(403);
  expect(await (await release(key, { origin: url })).json()).toMatchObject({ released: true });
  served.child.kill("SIGTERM");
  expect((await served.ended).status).toBe(0);
});

test("console --sample shows traffic of its own, and leaves the environment's database alone", async () => {
  const { site } = await setUp();
  const served = startCli(site.env, "console", "--sample", "--json");
  await served.printed("\n");
  const { url, key } = JSON.parse(served.output.stdout);
  const headers = { authorization: `Bearer ${key}`, "content-type": "application/json" };
  const ask = async (path) =>
    (await fetch(`${url}/v1/${path}`, { method: "POST", headers, body: "{}" })).json();
  const stuck = expect.objectContaining({
    name: "stock:42",
    waiters: expect.toSatisfy((count) => count > 0),
  });
  await expect.poll(async () => (await ask("locks/list")).locks, { interval: 100 }).toContainEqual(stuck);
  await expect.poll(async () => (await ask("metrics/recent")).groups).not.toEqual([]);
  expect((await cli({}, "console", "--sample", "--port", new URL(url).port)).status).toBe(64);
  served.child.kill("SIGINT");
  expect(await served.ended).toMatchObject({ status: 0, stderr: "" });
  expect(site.requests).toEqual([]);
});
