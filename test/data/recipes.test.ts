import { beforeEach, expect, test } from "vitest";
import { startWorker } from "../../tooling/workerd.js";
import { loseReply } from "../support/faults.js";
import { range } from "../support/helpers.js";
import { startSite } from "../support/site.js";
import { standardDelivery, WEBHOOK_SECRET } from "../support/webhooks.js";

let site, worker;

beforeEach(async () => {
  site = await startSite();
  const bindings = { ...site.env, WEBHOOK_SECRET };
  worker = await startWorker(new URL("fixtures/recipes.ts", import.meta.url), { bindings });
  return worker.close;
});

const transfer = async (...order) =>
  (await fetch(worker.url, { method: "POST", body: JSON.stringify(order) })).text();

test("the wallet never overdraws, and a transfer that is sent again moves nothing more", async () => {
  await site.command("SET", "wallet:a", 100);
  site.harm("commit", loseReply, 3);
  expect(await transfer("0", "a", "b", 30)).toBe("sent");
  expect(await transfer("0", "a", "c", 500), "the same id for another transfer").toBe("InvalidArgumentError");
  expect(await transfer("own", "a", "a", 30), "a transfer to oneself").toBe("InvalidArgumentError");
  const answers = await Promise.all(range(10).map((index) => transfer(String(index % 5), "a", "b", 30)));
  expect(answers.filter((answer) => answer === "sent")).toHaveLength(6);
  expect(await site.command("MGET", "wallet:a", "wallet:b")).toEqual(["10", "90"]);
});

test("the webhook credits once, though the commit's answer and then the delivery's record are lost", async () => {
  const payment = { id: "pay_1", user: "a", cents: 500 };
  const deliver = async () =>
    (await fetch(`${worker.url}/webhook`, standardDelivery("msg_1", payment))).status;
  site.harm("commit", loseReply, 3);
  expect(await deliver()).toBe(204);
  await site.command("DEL", ...(await site.command("KEYS", "edgelock:webhook:*")));
  expect(await deliver()).toBe(204);
  expect(await site.command("GET", "wallet:a")).toBe("500");
});
