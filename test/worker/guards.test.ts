import { webhookGuard } from "edgelock/http";
import { expect, test } from "vitest";
import { ADMIN_KEY, problem, useApi, withKey } from "../support/api.js";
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
  const first = await claim({ ttl: "1s" }, retry);
  const stream = await api.send("locks/heartbeat", { lease: first.claim });
  await sleep(2000);
  expect(await claim({ ttl: "1s" }, retry)).toMatchObject({ claim: first.claim });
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

test("keys follow the SDK's rule, and a value that is not JSON is done", async () => {
  expect(await api.call("guards/claim", { key: "order:null" })).toMatchObject(problem(400, { field: "key" }));
  await site.locks().once(["search", "null"], () => new Date());
  expect(await claim({ key: ["search", "null"] })).toEqual({ status: "done" });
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
  expect(await api.ok("guards/forget", { key: "k" }, admin)).toEqual({ forgotten: true });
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
    remainingMs: expect.any(Number),
  });
  expect(await api.ok("guards/peek", which, { key: ADMIN_KEY })).toMatchObject({
    value: { body: btoa("private") },
  });
});
