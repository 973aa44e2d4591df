import { webhookGuard } from "edgelock/http";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { post } from "../support/adapters.js";
import { setUpSimulated } from "../support/clock.js";
import { unavailable } from "../support/faults.js";
import { failure, sleep } from "../support/helpers.js";

const cause = new Error("the cause");
const deliver = (locks, verify, handler = () => new Response()) =>
  webhookGuard(locks, { name: "shop", verify, key: () => "e1" }, handler)(post());

function watchConsole() {
  const log = vi.spyOn(console, "error").mockImplementation(() => {});
  onTestFinished(() => log.mockRestore());
  return () => log.mock.calls.map((call) => call.at(-1));
}

describe.each([
  {
    what: "failed holdUntil work",
    error: { name: "BackgroundWorkError", cause },
    act: (locks) => locks.withLock("a", (lease) => lease.holdUntil(Promise.reject(cause))),
  },
  {
    what: "a record that could not be written",
    error: { name: "RedisUnavailableError" },
    act: (locks, site) => locks.once("a", () => site.harm("complete", unavailable, Infinity)),
  },
  {
    what: "a release that got no answer",
    error: { name: "RedisUnavailableError" },
    act: (locks, site) => locks.withLock("a", () => site.harm("release", unavailable, Infinity)),
  },
  {
    what: "a verify that threw",
    error: { name: "RequestRefusedError", message: expect.stringContaining("the cause") },
    act: (locks) => deliver(locks, () => Promise.reject(cause)),
  },
  {
    what: "the cause of a guard's 503",
    error: { name: "RedisUnavailableError" },
    act: (locks, site) => site.harm("claim", unavailable, Infinity) ?? deliver(locks, () => true),
  },
])("$what", ({ error, act }) => {
  test("is logged once if the client has no listener", async () => {
    const logged = watchConsole();
    const { site, locks } = await setUpSimulated({ onEvent: undefined });
    await act(locks, site).then(() => sleep(60_000));
    expect(logged()).toMatchObject([error]);
  });

  test("is only an event if it has one", async () => {
    const logged = watchConsole();
    const { site, locks } = await setUpSimulated();
    await act(locks, site).then(() => sleep(60_000));
    expect(site.events.filter(({ type }) => type === "error")).toMatchObject([{ error }]);
    expect(logged()).toEqual([]);
  });
});

test("a webhook whose claim was taken away says that it was not recorded", async () => {
  const logged = watchConsole();
  const { locks } = await setUpSimulated({ onEvent: undefined });
  const displaced = (_, { lease }) =>
    locks.forceRelease("shop:e1", { token: lease.token, kind: "webhook" }).then(() => new Response());
  expect((await deliver(locks, () => true, displaced)).status).toBe(200);
  expect(logged()).toMatchObject([{ name: "LeaseLostError", reason: "forced" }]);
});

test("a failure that is thrown to its caller is not logged too", async () => {
  const logged = watchConsole();
  const { site, locks } = await setUpSimulated({ onEvent: undefined });
  site.harm("acquire", unavailable, Infinity);
  await failure(locks.withLock("a", expect.unreachable));
  expect(logged()).toEqual([]);
});
