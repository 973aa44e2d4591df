import { fork } from "node:child_process";
import { once } from "node:events";
import { createLocks, remoteHeartbeat } from "edgelock";
import { expect, onTestFinished, test } from "vitest";
import { API_KEY, useApi } from "../support/api.js";
import { failure, holdersOf, invalid, sleep, untilFree } from "../support/helpers.js";
import { startSite } from "../support/site.js";

const { api, site } = useApi();
const heartbeat = (options) => remoteHeartbeat({ url: api.url, apiKey: API_KEY, ...options });
const holders = () => holdersOf(site.locks(), "a");

async function holderProcess(order) {
  const child = fork(
    new URL("fixtures/holder-process.ts", import.meta.url),
    [JSON.stringify({ url: api.url, apiKey: API_KEY, ...order })],
    { execArgv: ["--import", "tsx"], env: { ...process.env, ...site.env } },
  );
  onTestFinished(() => child.kill("SIGKILL"));
  expect(await once(child, "message")).toContain("holding");
  return child;
}

test("a holder whose event loop is blocked for three ttls keeps the lock, and its process then ends", async () => {
  const child = await holderProcess({ ttl: "3s", blockMs: 9000, sleepMs: 500 });
  const [outcome, exit] = [once(child, "message"), once(child, "exit")];
  expect(await site.locks().tryAcquire("a", { wait: "7s" })).toBeNull();
  expect(await outcome).toContain("finished");
  expect(await exit).toEqual([0, null]);
});

test("a killed holder frees the lock within two ttls", async () => {
  const child = await holderProcess({ ttl: "3s", sleepMs: 60_000 });
  await sleep(4000);
  expect(await holders()).toHaveLength(1);
  child.kill("SIGKILL");
  await sleep(6000);
  expect(await holders()).toEqual([]);
});

test("a suspended holder loses the lock at maxHold, and is told when it wakes", async () => {
  const child = await holderProcess({ ttl: "3s", maxHold: "7s", sleepMs: 3000 });
  child.kill("SIGSTOP");
  const endsAfter = async () => (await holders()).map(({ heldMs, remainingMs }) => heldMs + remainingMs);
  await expect.poll(endsAfter).toEqual([7000]);
  await untilFree(site.locks(), "a");
  child.kill("SIGCONT");
  expect(await once(child, "message")).toContain("LeaseLostError");
});

test("a restart of the Worker mid-hold is survived, and maxHold with it", async () => {
  const lease = await site.locks().acquire("a", { ttl: "6s", maxHold: "9s", heartbeat: heartbeat() });
  await api.restart();
  const endsAfter = async () => (await holders()).map(({ heldMs, remainingMs }) => heldMs + remainingMs);
  await expect.poll(endsAfter).toEqual([9000]);
  expect(site.events).toContainEqual({
    type: "error",
    kind: "lock",
    name: "a",
    error: expect.objectContaining({ name: "HeartbeatError" }),
  });
  await lease.release();
});

test("a hold that outlasts one stream's subrequests moves to a new stream", {
  timeout: 120_000,
}, async () => {
  const work = () => expect.poll(() => site.count("extend"), { timeout: 110_000 }).toBeGreaterThan(55);
  await site.locks().withLock("a", work, { ttl: "2500ms", heartbeat: heartbeat() });
  expect(site.events.filter(({ type }) => type === "lost")).toEqual([]);
});

test("a heartbeat that cannot start is an error before the work, and the lock is released", async () => {
  const elsewhere = await startSite();
  const closed = await startSite();
  const cases = [
    [site.locks(), heartbeat({ apiKey: "wrong" }), "401"],
    [site.locks(), heartbeat({ url: `${api.url}/elsewhere` }), "404"],
    [site.locks(), heartbeat({ url: closed.url }), "fetch failed"],
    [elsewhere.locks(), heartbeat(), "Redis credentials"],
    [createLocks({ redis: [site, elsewhere].map((each) => each.client()) }), heartbeat(), "quorum"],
  ];
  closed.harm("*", () => Promise.reject(new Error("down")), Infinity);
  for (const [locks, each, cause] of cases) {
    const error = await failure(locks.withLock("a", expect.unreachable, { heartbeat: each }));
    expect(error).toMatchObject({ name: "HeartbeatError", message: expect.stringContaining(cause) });
    expect(await holdersOf(locks, "a")).toEqual([]);
  }
});

test("its address and key may be typed loosely, or are refused by name", async () => {
  for (const url of [`${api.url}/ `, new URL(api.url), `${api.url}/v1/locks/heartbeat`]) {
    expect(
      await site.locks().withLock("a", () => 1, { heartbeat: heartbeat({ url, apiKey: `${API_KEY}\n` }) }),
    ).toBe(1);
  }
  expect(() => heartbeat({ url: undefined })).toThrow(expect.objectContaining(invalid("url")));
  expect(() => heartbeat({ apiKey: undefined })).toThrow(expect.objectContaining(invalid("apiKey")));
});
