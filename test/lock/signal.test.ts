import { expect, test } from "vitest";
import { setUp } from "../support/site.js";

test("a signal that is first read after the release has aborted, and says why", async () => {
  const { locks } = await setUp();
  const lease = await locks.withLock("a", (held) => held);
  expect(lease.signal.aborted).toBe(true);
  expect(lease.signal.reason).toMatchObject({ name: "LeaseLostError", reason: "released" });
});

test("a signal that is first read after a loss gives the error that the holder was thrown", async () => {
  const { locks } = await setUp();
  const lease = await locks.acquire("a");
  await locks.forceRelease("a", { token: lease.token });
  await expect(lease.checkpoint()).rejects.toMatchObject({ reason: "forced" });
  const thrown = await lease.checkpoint().catch((error) => error);
  expect(lease.signal.reason).toBe(thrown);
});

test("a copy of a lease, and a proxy of it, have its signal", async () => {
  const { locks } = await setUp();
  const lease = await locks.acquire("a");
  const { signal } = { ...lease };
  expect(new Proxy(lease, {}).signal).toBe(signal);
  expect(signal.aborted).toBe(false);
  await lease.release();
  expect(signal.aborted).toBe(true);
});
