import { expect, test } from "vitest";
import { setUpSimulated } from "../support/clock.js";
import { failure, invalid, RUNNING, range, sleep } from "../support/helpers.js";

const REPLAYED = { status: "replayed", value: "sent" };

async function setUpSending() {
  const { site, locks } = await setUpSimulated();
  return { site, locks, send: (input) => locks.once("k", () => sleep(1000, "sent"), { input }) };
}

test.each([
  [
    { to: "b", cents: 10 },
    { to: "c", cents: 500 },
  ],
  [1, "1"],
  [
    [1, 2],
    [2, 1],
  ],
  [null, false],
  ["", 0],
  [new Date(1), new Date(2)],
])("a key that was used with %j refuses %j, while it runs and after", async (first, second) => {
  const { send } = await setUpSending();
  const running = send(first);
  await sleep(100);
  expect(await failure(send(second))).toMatchObject(invalid("input"));
  expect(await send(first)).toEqual(RUNNING);
  await running;
  expect(await failure(send(second))).toMatchObject(invalid("input"));
  expect(await send(first)).toEqual(REPLAYED);
});

test.each([
  [
    { a: 1, b: [{ c: 0, d: 2 }] },
    { b: [{ d: 2, c: -0 }], a: 1, e: undefined },
  ],
  [{ a: 1 }, undefined],
  [undefined, { a: 1 }],
])("a key that was used with %j replays for %j", async (first, second) => {
  const { send } = await setUpSending();
  await send(first);
  expect(await send(second)).toEqual(REPLAYED);
});

test("a run that failed binds its key to no input", async () => {
  const { locks, send } = await setUpSending();
  await failure(locks.once("k", () => JSON.parse("{"), { input: 1 }));
  expect(await send(2)).toMatchObject({ status: "ran" });
});

test("only a digest is stored, and not in the first line", async () => {
  const { site, send } = await setUpSending();
  await send({ card: "4242" });
  const stored = await site.command("GET", "edgelock:once:{k}:result");
  expect(stored).toMatch(/^v1 \d+ \d+ \n"sent"\n\d+ \d+ 0 [0-9a-f]{32}\n$/);
});

test("an input that JSON would change is refused by its field, before any request", async () => {
  const { site, send } = await setUpSending();
  const error = await failure(send({ items: new Map() }));
  expect(error).toMatchObject({ ...invalid("input"), message: expect.stringContaining("`input.items`") });
  expect(site.requests).toEqual([]);
});

test("in a batch, another input or a bad one fails only its own item", async () => {
  const { locks, send } = await setUpSending();
  await send(1);
  const inputs = [2, 3, 4, 3, 5n];
  const refused = { status: "failed", error: invalid("input") };
  const options = { input: (_, index) => inputs[index] };
  expect(await locks.onceEach(["k", "a", "a", "a", "b"], () => "sent", options)).toMatchObject([
    refused,
    { status: "ran" },
    refused,
    REPLAYED,
    refused,
  ]);
});

test("a batch with inputs is still claimed in one request", async () => {
  const { site, locks } = await setUpSending();
  await locks.onceEach(range(50).map(String), () => {}, { input: (key) => key });
  expect(site.count("claim")).toBe(1);
});
