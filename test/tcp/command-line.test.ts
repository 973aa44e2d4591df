import { createLocks } from "edgelock";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { startRedisCluster } from "../../tooling/redis-cluster.js";
import { cli, cliJson, startCli } from "../support/cli.js";
import { range } from "../support/helpers.js";
import { clusterClientOf, startNode } from "./clients.js";

/** The variables with which the command line finds these packages missing. */
function without(...packages) {
  const hook = `export const resolve = (name, context, next) =>
    next(${JSON.stringify(packages)}.includes(name) ? "not-installed" : name, context)`;
  const asModule = (code) => `data:text/javascript,${encodeURIComponent(code)}`;
  const setUp = `import { register } from "node:module"; register(${JSON.stringify(asModule(hook))})`;
  return { NODE_OPTIONS: `--import=${asModule(setUp)}` };
}

let cluster;
beforeAll(async () => {
  cluster = await startRedisCluster({ hasReplicas: false, nodeTimeoutMs: 60_000 });
});
afterAll(() => cluster.close());

describe.for([
  ["ioredis", without("redis", "@redis/client")],
  ["redis", without("ioredis")],
])("with %s installed", ([library, installed]) => {
  const at = (url) => ({ ...installed, REDIS_URL: url });

  test("run holds a lock at REDIS_URL, with its password, and ends", async () => {
    const { address } = await startNode("--requirepass", "p@ss word");
    const env = at(`"redis://:p%40ss%20word@${address}/3"`);
    const list = [process.execPath, "dist/src/cli/main.js", "list"];
    expect(await cli(env, "run", "deploy", "--", ...list)).toMatchObject({
      status: 0,
      stdout: expect.stringContaining("deploy"),
      stderr: "",
    });
  });

  test("a wrong password and a server that is down are named", async () => {
    const node = await startNode("--requirepass", "right");
    const env = at(`redis://:not-the-password@${node.address}`);
    expect(await cli(env, "list")).toMatchObject({
      status: 69,
      stderr: expect.stringContaining("WRONGPASS"),
    });
    await node.kill();
    expect(await cli(env, "list")).toMatchObject({
      status: 69,
      stderr: expect.stringContaining("ECONNREFUSED"),
    });
  });

  test("doctor checks every master", async () => {
    const [first, , last] = cluster.masters;
    await last.command("CONFIG", "SET", "maxmemory-policy", "allkeys-lru");
    onTestFinished(() => last.command("CONFIG", "SET", "maxmemory-policy", "noeviction"));
    const { checks } = await cliJson(at(first.url), "doctor");
    expect(checks.filter(({ status }) => status !== "ok")).toMatchObject([
      { name: "eviction", master: last.address },
    ]);
    expect(checks.filter(({ name }) => name === "scripts").map(({ master }) => master)).toEqual(
      cluster.masters.map(({ address }) => address),
    );
  });

  test("the console sees the names of every master", async () => {
    const locks = createLocks({ redis: await clusterClientOf("ioredis", cluster), prefix: library });
    const names = range(12)
      .map((index) => (index % 2 ? `job:${index}` : `job:{${index}}`))
      .sort();
    for (const name of names) await locks.acquire(name, { ttl: "5min" });
    const served = startCli(at(cluster.masters[0].url), "console", "--json", "--prefix", library);
    await served.printed("\n");
    const { url, key } = JSON.parse(served.output.stdout);
    const headers = { authorization: `Bearer ${key}`, "content-type": "application/json" };
    const ask = async (path, body) =>
      (await fetch(`${url}/v1/${path}`, { method: "POST", headers, body: JSON.stringify(body) })).json();

    const first = await ask("locks/scan", {});
    const sizes = await Promise.all(cluster.masters.map((master) => master.command("DBSIZE")));
    expect(first.totalKeys).toBe(sizes.reduce((sum, size) => sum + size));
    const rest = await ask("locks/scan", { cursor: first.cursor, pages: 10 });
    const held = await ask("locks/inspect-many", { targets: [...first.found, ...rest.found] });
    expect(held.locks.map(({ name }) => name).sort()).toEqual(names);

    const steps = ["a:evt_1", "b:evt_1", "c:{x}:evt_1", "d:{evt_1}"];
    for (const key of steps) await locks.once(key, () => 1);
    const { found } = await ask("guards/search", { id: "evt_1", pages: 10 });
    expect(found.map(({ name }) => name).sort()).toEqual(steps);
    served.child.kill("SIGTERM");
    expect((await served.ended).status).toBe(0);
  });
});

test.for([
  ["no library", without("ioredis", "redis", "@redis/client"), "Install `ioredis` or `redis`"],
  ["a URL of another kind", { REDIS_URL: "https://:secret@127.0.0.1" }, "starts with redis://"],
  ["half of a REST pair", { KV_REST_API_TOKEN: "token" }, "Set both"],
])("%s is wrong usage", async ([, env, advice]) => {
  expect(await cli({ REDIS_URL: cluster.masters[0].url, ...env }, "list")).toMatchObject({
    status: 64,
    stderr: expect.stringContaining(advice),
  });
});
