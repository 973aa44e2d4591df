import { webhookGuard } from "edgelock/http";
import { expect, test } from "vitest";
import { setUpSimulated } from "../support/clock.js";
import { failure, invalid, sleep } from "../support/helpers.js";

const refusal = () => ({ data: null, error: new Error("rate limited") });
const answering = (status) => () => new Response("why", { status });

test.each([
  ["no data and an error", refusal],
  ["undefined data and an error", () => ({ data: undefined, error: "no" })],
  ...[408, 429, 500, 503].map((status) => [`a ${status}`, answering(status)]),
])("work that returns %s has failed, and its caller still gets the value", async (_, work) => {
  const { site, locks } = await setUpSimulated();
  const value = work();
  const result = await locks.once("k", () => value);
  expect(result.status).toBe("ran");
  expect(result.value).toBe(value);
  expect(await locks.once("k", () => "sent")).toEqual({ status: "ran", value: "sent" });
  expect(site.events.filter(({ type }) => type === "error")).toEqual([]);
});

test.each([
  ["an error with no `data` field", () => ({ error: "declined" })],
  ["data beside an error", () => ({ data: 0, error: "partial" })],
  ["no error", () => ({ data: null, error: null })],
  ["a `status` of its own", () => ({ status: 500 })],
  ["null", () => null],
  ...[200, 404, 409].map((status) => [`a ${status}`, answering(status)]),
])("work that returns %s has finished", async (_, work) => {
  const { locks } = await setUpSimulated();
  await locks.once("k", work);
  expect(await locks.peek("k")).toMatchObject({ status: "done" });
});

test("a failed response that streams can be read, and then frees the key", async () => {
  const { locks } = await setUpSimulated();
  const pull = (stream) => sleep(100).then(() => [stream.enqueue(Buffer.from("why")), stream.close()]);
  const { value } = await locks.once("k", () => new Response(new ReadableStream({ pull }), { status: 503 }));
  expect(await value.text()).toBe("why");
  expect(await locks.peek("k")).toEqual({ status: "absent" });
});

test("a webhook's retry repeats the step that returned a failure, and no other", async () => {
  const { locks } = await setUpSimulated();
  const [calls, answers] = [[], [refusal(), { data: "sent", error: null }]];
  const deliver = webhookGuard(locks, { name: "pay", verify: () => true, key: () => "evt" }, async () => {
    await locks.once("charge", () => calls.push("charge"));
    const { value } = await locks.once("mail", () => calls.push("mail") && answers.shift());
    return new Response(null, { status: value.error ? 500 : 200 });
  });
  for (const status of [500, 200])
    expect((await deliver(new Request("http://localhost/", { method: "POST" }))).status).toBe(status);
  expect(calls).toEqual(["charge", "mail", "mail"]);
});

test("work that returns the result of a failed step has failed too", async () => {
  const { locks } = await setUpSimulated();
  await locks.once("order", () => locks.once("mail", refusal));
  expect(await locks.peek("order")).toEqual({ status: "absent" });
});

test("an item of a batch fails with the value, as does a repeat of its key", async () => {
  const { locks } = await setUpSimulated();
  const error = refusal();
  expect(await locks.onceEach(["bad", "good", "bad"], (key) => (key === "bad" ? error : 1))).toEqual([
    { status: "failed", error },
    { status: "ran", value: 1 },
    { status: "failed", error },
  ]);
  expect(await locks.peek("bad")).toEqual({ status: "absent" });
});

test("`isFailure` replaces the test, and may be async", async () => {
  const { locks } = await setUpSimulated();
  const options = { isFailure: async (value) => value.ok === false };
  await locks.once("failed", () => ({ ok: false }), options);
  await locks.once("final", answering(503), { isFailure: () => false });
  expect(await locks.peek("failed")).toEqual({ status: "absent" });
  expect(await locks.peek("final")).toMatchObject({ status: "done" });
  expect(await failure(locks.once("k", () => 1, { isFailure: true }))).toMatchObject(invalid("isFailure"));
});
