import { inventory } from "edgelock/objects";
import { Webhook } from "svix";
import { expect, test } from "vitest";
import { generate, topUp } from "../../examples/workers/credits.js";
import { setUpSimulated } from "../support/clock.js";
import { failure, range, sleep } from "../support/helpers.js";

const SECRET = `whsec_${btoa("a secret for the tests")}`;
const levels = (available, reserved, sold) => ({ available, reserved, sold });

/** Ten tokens a second. */
const modelOf = (chunks, end = () => {}) =>
  async function* () {
    for (const _ of range(chunks)) yield await sleep(1000, { text: "a", tokens: 10 });
    await end();
  };

async function setUpTeam(credits) {
  const { locks, clock } = await setUpSimulated();
  const background = [];
  function pay(secret = SECRET) {
    const body = JSON.stringify({ id: "payment-1", team: "acme", credits });
    const headers = {
      "svix-id": "message-1",
      "svix-timestamp": String(Math.floor(Date.now() / 1000)),
      "svix-signature": new Webhook(secret).sign("message-1", new Date(), body),
    };
    return topUp(locks, SECRET, new Request("http://shop.test/", { method: "POST", headers, body }));
  }
  return {
    clock,
    pay,
    ask: (model) => generate(locks, "acme", model, { waitUntil: (work) => background.push(work) }),
    peek: () => inventory(locks, "credits:acme").peek(),
    settled: () => Promise.all(background),
  };
}

test("only a signed payment tops up, and only once", async () => {
  const { pay, ask, peek } = await setUpTeam(500);
  expect((await pay(`whsec_${btoa("another secret")}`)).status).toBe(401);
  expect((await ask(expect.unreachable)).status).toBe(402);
  for (const _ of range(2)) expect((await pay()).status).toBe(204);
  expect(await peek()).toEqual(levels(500, 0, 0));
});

test.each([
  ["less than the estimate", 6, levels(90, 0, 60)],
  ["an overrun", 14, levels(10, 0, 140)],
  ["the hold, if the overrun cannot be covered", 16, levels(50, 0, 100)],
])("a generation settles for %s", async (_, chunks, expected) => {
  const { pay, ask, peek } = await setUpTeam(150);
  await pay();
  expect(await (await ask(modelOf(chunks))).text()).toHaveLength(chunks);
  expect(await peek()).toEqual(expected);
});

test("a reader that leaves stops the model, and pays for what it made", async () => {
  const { pay, ask, peek, settled } = await setUpTeam(150);
  await pay();
  const reader = (await ask(modelOf(9))).body.getReader();
  await reader.read();
  await reader.cancel();
  await settled();
  expect(await peek()).toEqual(levels(130, 0, 20));
});

test("an answer that nobody reads is paid for", async () => {
  const { pay, ask, peek, settled } = await setUpTeam(150);
  await pay();
  await ask(modelOf(9));
  await settled();
  expect(await peek()).toEqual(levels(60, 0, 90));
});

test("a model that fails is paid for as far as it came", async () => {
  const { pay, ask, peek } = await setUpTeam(150);
  await pay();
  const response = await ask(modelOf(3, () => Promise.reject(new Error("The model failed."))));
  expect(await failure(response.text())).toMatchObject({ message: "The model failed." });
  expect(await peek()).toEqual(levels(120, 0, 30));
});

test("a killed process's hold runs out", async () => {
  const { pay, ask, peek, clock } = await setUpTeam(150);
  await pay();
  await ask(modelOf(1, () => new Promise(() => {})));
  expect(await peek()).toEqual(levels(50, 100, 0));
  await clock.pass(300_000);
  expect(await peek()).toEqual(levels(150, 0, 0));
});
