import { expect, test } from "vitest";
import { cli, cliJson } from "../support/cli.js";
import { answer } from "../support/faults.js";
import { untilWaiting } from "../support/helpers.js";
import { setUp } from "../support/site.js";

test("gives help with no database", async () => {
  expect(await cli({}, "--help")).toMatchObject({ status: 0, stdout: expect.stringContaining("doctor") });
  expect((await cli({}, "run", "-h")).stdout).toContain("--max-hold");
});

test.for([
  [["lst"], "is not a command"],
  [["list", "--port", "1"], "list has no --port"],
  [["run", "deploy", "npm", "test"], "run <name> -- <command"],
  [["run", "a", "--wait", "30", "--", "true"], '"30s"'],
  [["release", "a"], "needs --token"],
  [["peek", "evt_1", "--kind", "webhook"], "needs --name"],
  [["list"], "UPSTASH_REDIS_REST_URL"],
])("refuses %j, and names the cause", async ([args, cause]) => {
  expect(await cli({}, ...args)).toEqual({ status: 64, stdout: "", stderr: expect.stringContaining(cause) });
});

test("reads Vercel's variables and the Worker's prefix, which --prefix overrides", async () => {
  const { site, locks } = await setUp({ prefix: "app" });
  const { token } = await locks.acquire("a");
  const env = { KV_REST_API_URL: `"${site.url}/"`, KV_REST_API_TOKEN: site.token, EDGELOCK_PREFIX: "app" };
  expect(await cliJson(env, "list")).toMatchObject({ locks: [{ name: "a", holders: [{ token }] }] });
  expect((await cli(env, "list", "--prefix", "other")).stdout).toMatch(/nothing held.*"other"/);
});

test("prints users' control characters as escapes", async () => {
  const { site, locks } = await setUp();
  const text = "a\u001b[2J\u009b\u202e\r\nb";
  await locks.acquire([text, "c"], { label: text });
  const results = await Promise.all(
    [
      ["inspect", text],
      ["list", "--json"],
      ["run", "c", "--wait=0", "--", "true"],
    ].map((args) => cli(site.env, ...args)),
  );
  for (const { stdout, stderr } of results) {
    expect(stdout + stderr).toContain("a\\u001b[2J\\u009b\\u202e");
    expect(stdout + stderr).toMatch(/^[ -~\n]+$/);
  }
  expect(JSON.parse(results[1].stdout).locks[0].name).toBe(text);
});

test("never prints the token, even if the server does", async () => {
  const { site } = await setUp();
  site.harm("*", answer(401, { error: "WRONGPASS short-secret" }), 9);
  const { status, stderr } = await cli(
    { ...site.env, UPSTASH_REDIS_REST_TOKEN: "short-secret" },
    "list",
    "--json",
  );
  expect(status).toBe(69);
  expect(JSON.parse(stderr)).toEqual({ status: 69, error: "Redis refused the token: WRONGPASS …" });
});

test("release frees a whole multi-lock, and only under its token", async () => {
  const { site, locks } = await setUp();
  const { token } = await locks.acquire(["a", "b"]);
  expect((await cli(site.env, "release", "a", "--token", token + 1)).status).toBe(1);
  expect(await cliJson(site.env, "release", "b", "--token", token)).toMatchObject({ names: ["a", "b"] });
  expect((await locks.list()).locks).toEqual([]);
});

test("release of an ordinary lock does not search the database", async () => {
  const { site, locks } = await setUp();
  const { token } = await locks.acquire("a");
  expect(await cliJson(site.env, "release", "a", "--token", token)).toMatchObject({
    released: true,
    isComplete: true,
  });
  expect(site.count("SCAN")).toBe(0);
});

test("list shows a name that holds up its callers first, though its search misses it", async () => {
  const { site, locks } = await setUp();
  for (const name of ["job:a", "job:z", "other"]) await locks.acquire(name);
  await Promise.allSettled(["job:z", "other"].map((name) => locks.acquire(name, { wait: 2100 })));
  site.harm("SCAN", answer(200, { result: [btoa("0"), [btoa("edgelock:lock:{job:a}")]] }));
  expect((await cliJson(site.env, "list", "job:")).locks).toMatchObject([
    { name: "job:z", isStuck: true },
    { name: "job:a" },
  ]);
});

test("release finds names that were granted together but not stored, and spares a stranger granted at the same instant", async () => {
  const { site, locks } = await setUp();
  const now = Date.now();
  for (const [name, id] of Object.entries({ a: "a", b: "a", c: "c" })) {
    const holder = `{}{}7 w 1 0 ${now} ${now + 60_000} #${id.repeat(32)} ;`;
    await site.command("SET", `edgelock:lock:{${name}}`, `v1 7 0 \n${holder}\n\n`);
  }
  expect((await cli(site.env, "release", "a", "--token", 7)).stdout).toBe("Released a, b.\n");
  expect((await locks.list()).locks).toMatchObject([{ name: "c" }]);
});

test("peeks at a finished guard, and forgets it", async () => {
  const { site, locks } = await setUp();
  await locks.once(["mail", 7], () => new Map([["id", 5n]]));
  expect((await cli(site.env, "peek", "mail:[7]")).stdout).toMatch(/done.*value +\[\["id","5"\]\]/s);
  expect((await cli(site.env, "forget", "mail:[7]")).status).toBe(0);
  expect(await locks.peek(["mail", 7])).toEqual({ status: "absent" });
});

test("peeks at bytes and coded values as the HTTP API does, and leaves out a cycle", async () => {
  const { site, locks } = await setUp();
  const peek = async (key) => JSON.parse((await cli(site.env, "peek", key, "--json")).stdout);
  const cycle = {};
  await locks.once("bytes", () => Buffer.from("hi"));
  await locks.once("coded", () => ({ a: 1 }), { codec: JSON });
  await locks.once("cycle", () => Object.assign(cycle, { cycle }));
  expect(await peek("bytes")).toMatchObject({ value: btoa("hi"), valueForm: "json" });
  expect(await peek("coded")).toMatchObject({ value: '{"a":1}', valueForm: "coded" });
  expect(await peek("cycle")).toEqual({
    status: "done",
    token: expect.any(Number),
    ranAt: expect.any(Number),
    remainingMs: expect.any(Number),
  });
});

test("peek says when the work ran, and what an absent record may mean", async () => {
  const { site, locks } = await setUp();
  const before = Date.now();
  await locks.once("k", () => 1);
  const after = Date.now();
  const [, ranAt] = (await cli(site.env, "peek", "k")).stdout.match(/^ran +(.+)$/m);
  expect(Date.parse(ranAt)).toBeGreaterThanOrEqual(before);
  expect(Date.parse(ranAt)).toBeLessThanOrEqual(after);
  expect((await cli(site.env, "peek", "other")).stdout).toMatch(/absent\n.*failed.*expired/);
});

test("a count of waiters is shown as the least that there are", async () => {
  const { site, locks } = await setUp();
  const lease = await locks.acquire("a");
  const waiter = site.locks().acquire("a", { wait: "25s" });
  await untilWaiting(locks, "a", 1);
  expect((await cli(site.env, "inspect", "a")).stdout).toMatch(/ 1\+$/m);
  await lease.release();
  await waiter;
});

test("does not forget running work, but releases its claim", async () => {
  const { site, locks } = await setUp();
  const started = new Promise((resolve) =>
    locks.once("job", (lease) => new Promise(() => resolve(lease.token))),
  );
  const token = await started;
  expect(await cli(site.env, "forget", "job")).toMatchObject({
    status: 1,
    stdout: expect.stringContaining("running"),
  });
  expect((await cli(site.env, "release", "job", "--kind", "once", "--token", token)).status).toBe(0);
  expect(await locks.peek("job")).toEqual({ status: "absent" });
});
