import { webhookGuard } from "edgelock/http";
import { expect, test } from "vitest";
import { ADMIN_KEY, altered, problem, useApi, withKey } from "../support/api.js";
import { loseReply, unavailable } from "../support/faults.js";
import { sleep } from "../support/helpers.js";

const { api, site } = useApi();
const claim = (body, options) => api.ok("guards/claim", { key: "k", ...body }, options);
const CACHED = { kind: "singleFlight" };

test("claim and complete are `once`, shared with SDK callers", async () => {
  const first = await claim();
  expect(await site.locks().once("k", expect.unreachable)).toMatchObject({ status: "running" });
  const duplicate = await api.call("guards/claim", { key: "k" });
  expect([duplicate.status, duplicate.headers.has("retry-after")]).toEqual([409, true]);

  await api.ok("locks/checkpoint", { lease: first.claim });
  const waiting = claim({ wait: "20s" });
  const value = { id: "123", tags: [null, "中文"] };
  for (const _ of ["first", "repeat"]) {
    expect(await api.ok("guards/complete", { claim: first.claim, value })).toEqual({ status: "stored" });
  }
  expect(await waiting).toEqual({ status: "replayed", value });
  expect(await site.locks().once("k", expect.unreachable)).toEqual({ status: "replayed", value });
});

test("a failed claim frees the key, and can complete nothing afterwards", async () => {
  const first = await claim();
  await api.ok("guards/fail", { claim: first.claim });
  expect(await api.call("guards/complete", { claim: first.claim })).toMatchObject(
    problem(410, { reason: "released" }),
  );
  expect(await claim()).toMatchObject({ status: "claimed" });
});

test("a heartbeat keeps a claim, and a retried claim is the same one", async () => {
  const retry = withKey(crypto.randomUUID());
  const first = await claim({ ttl: "3s" }, retry);
  const stream = await api.send("locks/heartbeat", { lease: first.claim });
  await sleep(5000);
  expect(await claim({ ttl: "3s" }, retry)).toMatchObject({ claim: first.claim });
  await stream.body.cancel();
});

test("a value too large to keep is recorded as done", async () => {
  const value = "x".repeat(1_100_000);
  expect(await api.ok("guards/complete", { claim: (await claim()).claim, value })).toEqual({
    status: "done",
  });
  expect(await claim()).toEqual({ status: "done" });
});

test("with kind singleFlight they are a cache fill, which invalidate bars", async () => {
  const complete = ({ claim }, body) => api.call("guards/complete", { claim, cacheFor: "1min", ...body });
  const stale = await claim(CACHED);
  await api.ok("guards/invalidate", { key: "k" });
  expect(await complete(stale, { value: "v1" })).toMatchObject({ status: 410 });

  const fresh = await claim(CACHED);
  expect(await complete(fresh, { cacheFor: undefined })).toMatchObject(problem(400, { field: "cacheFor" }));
  expect(await complete(fresh, { remember: "1d" })).toMatchObject(problem(400, { field: "remember" }));
  await complete(fresh, { value: "v2" });
  expect(await site.locks().singleFlight("k", expect.unreachable, { cacheFor: "1s" })).toBe("v2");
});

test("a claim is not a lease, nor a lease a claim", async () => {
  const { lease } = await api.ok("locks/acquire", { name: "k" });
  expect(await api.call("guards/complete", { claim: lease })).toMatchObject(problem(400, { field: "claim" }));
  expect(await api.call("locks/hand-off", { lease: (await claim()).claim })).toMatchObject({ status: 400 });
});

test("keys follow the SDK's rule, and a value that is not JSON comes in its JSON form", async () => {
  expect(await api.call("guards/claim", { key: "order:null" })).toMatchObject(problem(400, { field: "key" }));
  await site.locks().once(["search", "null"], () => new Date(0));
  expect(await claim({ key: ["search", "null"] })).toEqual({
    status: "replayed",
    value: "1970-01-01T00:00:00.000Z",
    valueForm: "json",
  });
  expect(await api.ok("guards/invalidate", { key: "order:null" })).toEqual({ invalidated: false });
});

test("those who waited for a load that failed twice are told so", async () => {
  await api.ok("guards/fail", { claim: (await claim(CACHED)).claim });
  const second = await claim(CACHED);
  const waiting = api.call("guards/claim", { key: "k", ...CACHED });
  await expect.poll(() => site.count("claim")).toBeGreaterThan(3);
  await api.ok("guards/fail", { claim: second.claim });
  expect(await waiting).toMatchObject(problem(502, { code: "load-failed" }));
});

test("a claim can be seen with either key, but freed and forgotten only with the admin key", async () => {
  const admin = { key: ADMIN_KEY };
  const { token } = await claim({ label: "cron" });
  expect(await api.ok("guards/peek", { key: "k" })).toMatchObject({
    status: "running",
    token,
    label: "cron",
  });
  expect(await api.call("guards/claim", { key: "k" })).toMatchObject(
    problem(409, { lock: "k", blockedBy: "cron" }),
  );
  expect((await api.ok("locks/list", { kind: "once" })).locks).toMatchObject([{ name: "k" }]);
  expect(await api.ok("locks/force-release", { name: ["k"], token, kind: "once" }, admin)).toEqual({
    released: true,
  });

  await site.locks().once("k", () => 5);
  expect(await api.ok("guards/peek", { key: "k" })).toMatchObject({ status: "done", value: 5 });
  expect(await api.ok("guards/invalidate", { key: "k" })).toEqual({ invalidated: false });
  expect(await api.call("guards/forget", { key: "k" })).toMatchObject({ status: 401 });
  const seen = await api.ok("guards/peek", { key: "k" });
  expect(await api.ok("guards/forget", { key: "k", token }, admin)).toEqual({ forgotten: false });
  expect(await api.ok("guards/forget", { key: "k", token: seen.token }, admin)).toEqual({ forgotten: true });
});

test("only the admin key is shown a stored HTTP response", async () => {
  const guarded = webhookGuard(
    site.locks(),
    { name: "w", verify: () => true, key: () => 7 },
    () => new Response("private"),
  );
  await guarded(new Request("https://shop.example/", { method: "POST" }));
  const which = { key: 7, kind: "webhook", name: "w" };
  expect(await api.ok("guards/peek", which)).toEqual({
    status: "done",
    token: expect.any(Number),
    ranAt: expect.any(Number),
    remainingMs: expect.any(Number),
  });
  expect(await claim(which)).toEqual({ status: "done" });
  expect(await api.ok("guards/peek", which, { key: ADMIN_KEY })).toMatchObject({
    value: { body: btoa("private") },
  });
});

test("maps, sets, bytes and coded values are shown and marked, and a cycle is only done", async () => {
  const locks = site.locks();
  await locks.once("k", () => [new Map([["a", 1n]]), new Set([1]), Buffer.from("hi")]);
  const shown = { value: [[["a", "1"]], [1], btoa("hi")], valueForm: "json" };
  expect(await claim()).toEqual({ status: "replayed", ...shown });
  expect(await api.ok("guards/peek", { key: "k" })).toMatchObject(shown);

  await locks.once("coded", () => ({ a: 1 }), { codec: JSON });
  expect(await claim({ key: "coded" })).toEqual({ status: "replayed", value: '{"a":1}', valueForm: "coded" });

  const cycle = {};
  await locks.once("cycle", () => Object.assign(cycle, { cycle }));
  await locks.once("vast", () => Array.from({ length: 40 }).reduce((part) => [part, part], new Date(0)));
  for (const key of ["cycle", "vast"]) expect(await claim({ key })).toEqual({ status: "done" });
});

test("a webhook's claim excludes the SDK's guard, which then replays a 200 for four days", async () => {
  const guarded = webhookGuard(
    site.locks(),
    { name: "a:b", verify: () => true, key: () => 7 },
    expect.unreachable,
  );
  const deliver = () => guarded(new Request("https://shop.example/", { method: "POST" }));
  const which = { key: 7, kind: "webhook", name: "a:b" };
  const first = await claim(which);
  expect((await deliver()).status).toBe(409);
  await api.ok("guards/complete", { claim: first.claim, value: { ok: true } });
  expect(await (await deliver()).json()).toEqual({ ok: true });
  expect((await api.ok("guards/peek", which)).remainingMs).toBeGreaterThan(3 * 86_400_000);
  expect(await claim({ ...which, name: "other" })).toMatchObject({ status: "claimed" });
});

test.each([
  [{ kind: "webhook" }, "name"],
  [{ name: "stripe" }, "name"],
  [{ kind: "debounce" }, "quietFor"],
  [{ kind: "debounce", quietFor: "1min" }, "quietFor"],
  [{ quietFor: "1s" }, "quietFor"],
])("a claim with %j names the field %s", async (body, field) => {
  expect(await api.call("guards/claim", { key: "k", ...body })).toMatchObject(problem(400, { field }));
});

test("a debounced claim supersedes an SDK call before it, and is superseded by one after it", async () => {
  const DEBOUNCED = { kind: "debounce", quietFor: "10ms" };
  const untilAsked = (label) => expect.poll(() => site.commands.flat()).toContain(label);
  const running = await claim(DEBOUNCED);
  const sdk = site.locks().debounce("k", expect.unreachable, { quietFor: "10ms", label: "earlier" });
  await untilAsked("earlier");
  const later = claim({ ...DEBOUNCED, label: "later" });
  await untilAsked("later");
  await api.ok("guards/fail", { claim: running.claim });
  const last = await later;

  const overtaken = claim({ ...DEBOUNCED, label: "overtaken" });
  await untilAsked("overtaken");
  const ran = site.locks().debounce("k", () => 1, { quietFor: "10ms", label: "final" });
  await untilAsked("final");
  await api.ok("guards/complete", { claim: last.claim });
  expect(await sdk).toEqual({ status: "superseded" });
  expect(await overtaken).toEqual({ status: "superseded" });
  expect(await ran).toMatchObject({ status: "ran" });
});

test.each([{ space: "request" }, { space: "lock" }, { name: ["a", "b"] }])(
  "a claim that was altered to %j stores nothing",
  async (changes) => {
    const forged = altered((await claim()).claim, changes);
    expect(await api.call("guards/complete", { claim: forged })).toMatchObject(
      problem(400, { field: "claim" }),
    );
    const { results } = await api.ok("guards/complete-each", { claims: [{ claim: forged }] });
    expect(results).toMatchObject([{ status: "failed", problem: { field: "claim" } }]);
    expect(site.requests).toEqual(["claim"]);
  },
);

const BATCH = Array.from({ length: 100 }, (_, index) => `k${index}`);

test("a batch takes one request to claim and one to complete, and is shared with `onceEach`", async () => {
  const { results } = await api.ok("guards/claim-each", { keys: BATCH });
  const claims = results.map(({ claim }, value) => ({ claim, value, failed: value === 1 || null }));
  const completed = await api.ok("guards/complete-each", { claims });
  expect(completed.results.slice(0, 2)).toEqual([{ status: "stored" }, { status: "released" }]);
  expect(site.requests).toEqual(["claim", "complete+release"]);
  expect(await site.locks().onceEach(["k99", "k1"], () => "again")).toEqual([
    { status: "replayed", value: 99 },
    { status: "ran", value: "again" },
  ]);
});

test("each item of a batch has its own outcome, and a retry gets the same claims", async () => {
  await site.locks().once("done", () => 1);
  await claim({ key: "running" });
  const [body, retry] = [{ keys: ["new", "new", "done", "running", null] }, withKey(crypto.randomUUID())];
  site.harm("claim", loseReply);
  const { results } = await api.ok("guards/claim-each", body, retry);
  expect(results.map(({ status }) => status)).toEqual([
    "claimed",
    "running",
    "replayed",
    "running",
    "failed",
  ]);
  expect((await api.ok("guards/claim-each", body, retry)).results[0]).toMatchObject({
    token: results[0].token,
  });
});

test("a batch's large values come back in several replies", async () => {
  const [keys, value] = [BATCH.slice(0, 12), "x".repeat(900_000)];
  await site.locks({ timeout: "1min" }).onceEach(keys, () => value);
  const before = site.requests.length;
  const { results } = await api.ok("guards/claim-each", { keys });
  expect(results.filter((result) => result.value === value)).toHaveLength(12);
  expect(site.requests.length - before, "one request for the sizes, and three for the values").toBe(4);
});

test("a batch in an outage is a 503", async () => {
  const { results } = await api.ok("guards/claim-each", { keys: BATCH }, withKey(crypto.randomUUID()));
  site.harm("complete", unavailable, Infinity);
  const claims = results.map(({ claim }) => ({ claim }));
  expect(await api.call("guards/complete-each", { claims })).toMatchObject({ status: 503 });
  site.heal();
  expect((await api.ok("guards/complete-each", { claims })).results).toEqual(
    Array(100).fill({ status: "stored" }),
  );
});

test("a claim's `input` is kept with its result, and is the SDK's", async () => {
  const refused = { status: 400, body: { field: "input" } };
  const other = () => api.call("guards/claim", { key: "k", input: { to: "c" } });
  const first = await claim({ input: { to: "b", cents: 10 } });
  expect(await other()).toMatchObject(refused);
  await api.ok("guards/complete", { claim: first.claim, value: 1 });
  expect(await other()).toMatchObject(refused);
  expect(await claim()).toEqual({ status: "replayed", value: 1 });
  const input = { cents: 10, to: "b" };
  expect(await site.locks().once("k", expect.unreachable, { input })).toEqual({
    status: "replayed",
    value: 1,
  });
  expect(await api.call("guards/claim", { key: "k", ...CACHED, input })).toMatchObject(refused);
});

test("a list with no id is a key only for the cache", async () => {
  const key = ["credit", ""];
  expect(await api.call("guards/claim", { key })).toMatchObject({ status: 400, body: { field: "key" } });
  expect(await claim({ key, ...CACHED })).toMatchObject({ status: "claimed" });
});

test("a load whose value cannot be kept leaves the stale value in place", async () => {
  const complete = async (value) =>
    api.ok("guards/complete", {
      claim: (await claim(CACHED)).claim,
      value,
      cacheFor: "1ms",
      staleFor: "1min",
    });
  await complete("good");
  await sleep(20);
  expect(await complete(2 ** 60)).toEqual({ status: "done" });
  await claim(CACHED);
  expect(await claim({ ...CACHED, takesStale: true })).toEqual({ status: "replayed", value: "good" });
});
