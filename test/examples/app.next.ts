import { embeddedRedis } from "edgelock/testing";
import { Webhook as StandardWebhook } from "standardwebhooks";
import { Webhook as SvixWebhook } from "svix";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { startNextApp } from "../../tooling/next-app.js";
import { WEBHOOK_SECRET } from "../support/webhooks.js";

const { redis, url, token, close } = await embeddedRedis();
let app;
let keysAfterBuild;

beforeAll(async () => {
  app = await startNextApp({
    UPSTASH_REDIS_REST_URL: url,
    UPSTASH_REDIS_REST_TOKEN: token,
    WEBHOOK_SECRET,
    CRON_SECRET: "tick",
  });
  keysAfterBuild = await redis.dbsize();
}, 300_000);

afterAll(async () => {
  await app?.close();
  await close();
});

const send = (path, init) => fetch(app.url + path, { redirect: "manual", ...init });
const times = (count, act) => Promise.all(Array.from({ length: count }, act));

describe("the server action", () => {
  /** Submits a page's form as a browser without JavaScript does. */
  async function submit(path, fields, cookie = "") {
    const [, action] = /name="(\$ACTION_ID_\w+)"/.exec(await (await send(path)).text());
    const body = new FormData();
    for (const [name, value] of Object.entries({ [action]: "", ...fields })) body.set(name, value);
    return send(path, { method: "POST", body, headers: { cookie, origin: app.url } });
  }

  async function pay(order, cookie) {
    const { status, headers } = await submit("/", { order }, cookie);
    return `${status} ${headers.get("location")}`;
  }

  async function signIn() {
    const [cookie] = (await submit("/login")).headers.get("set-cookie").split(";");
    const user = await redis.get(cookie.replace("=", ":"));
    return { cookie, charges: () => redis.llen(`charges:${user}`) };
  }

  test("three submits in a row charge once, and each gets the redirect", async () => {
    const { cookie, charges } = await signIn();
    for (let submits = 0; submits < 3; submits++) expect(await pay("7", cookie)).toBe("303 /orders/7");
    expect(await charges()).toBe(1);
    expect(await (await send("/orders/7")).text()).toContain("Thank you");
  });

  test("so do three at once", async () => {
    const { cookie, charges } = await signIn();
    expect(await times(3, () => pay("7", cookie))).toEqual(Array(3).fill("303 /orders/7"));
    expect(await charges()).toBe(1);
  });

  test("a signed-out submit is not recorded", async () => {
    const { cookie, charges } = await signIn();
    const keys = await redis.dbsize();
    expect(await pay("8")).toBe("303 /login");
    expect(await redis.dbsize()).toBe(keys);
    expect(await pay("8", cookie)).toBe("303 /orders/8");
    expect(await charges()).toBe(1);
  });
});

describe.each([
  ["svix", SvixWebhook, "webhook"],
  ["webhook", StandardWebhook, "svix"],
])("a webhook with %s-* headers", (prefix, Signer, otherPrefix) => {
  function deliver(id, changedHeaders) {
    const body = JSON.stringify({ data: { account: id, credits: 10 } });
    const sentAt = new Date();
    const headers = {
      [`${prefix}-id`]: id,
      [`${prefix}-timestamp`]: String(Math.floor(sentAt.getTime() / 1000)),
      [`${prefix}-signature`]: new Signer(WEBHOOK_SECRET).sign(id, sentAt, body),
      ...changedHeaders,
    };
    return send("/api/credits", { method: "POST", headers, body });
  }

  test("is handled once, and only if its signature is right", async () => {
    const id = `${prefix}_1`;
    expect((await deliver(id, { [`${prefix}-id`]: "another" })).status).toBe(401);
    for (const replayed of [null, "true"]) {
      const response = await deliver(id);
      expect(await response.json()).toEqual({ balance: 10 });
      expect(response.headers.get("idempotent-replayed")).toBe(replayed);
    }
    expect(await redis.get(`credits:${id}`)).toBe(10);
  });

  test("is not handled again under an id that was not signed", async () => {
    const id = `${prefix}_2`;
    await deliver(id);
    await deliver(id, { [`${otherPrefix}-id`]: "another" });
    expect(await redis.get(`credits:${id}`)).toBe(10);
  });
});

test("the page loads once for ten visitors, and not during the build", async () => {
  expect(await redis.get("rate-loads")).toBeNull();
  const visit = async () => /A dollar buys [^<]+/.exec(await (await send("/rates")).text())?.[0];
  expect([...new Set(await times(10, visit))]).toEqual([expect.stringContaining("0.92 euros")]);
  expect(await redis.get("rate-loads")).toBe(1);
});

test("the build sends nothing to Redis, and leaves every page that takes a lock dynamic", () => {
  expect(keysAfterBuild).toBe(0);
  expect(app.staticPages).toContain("/login");
  expect(app.staticPages).not.toContain("/rates");
});

test("the cron route runs its job once", async () => {
  const tick = async () => (await send("/api/cron", { headers: { authorization: "Bearer tick" } })).json();
  expect((await send("/api/cron")).status).toBe(401);
  expect([await tick(), await tick()]).toEqual([{ status: "ran" }, { status: "replayed" }]);
  expect(await redis.llen("outbox")).toBe(1);
});

test("the route from Getting started gives five callers five different tickets", async () => {
  const tickets = await times(5, async () => (await send("/api/ticket", { method: "POST" })).text());
  expect(tickets.sort()).toEqual([1, 2, 3, 4, 5].map((number) => `Ticket ${number}\n`));
});

test("the Pages Router's route refunds once, and replays its answer", async () => {
  await redis.set("session:s1", "ann");
  const headers = { cookie: "session=s1", "idempotency-key": "r1", "content-type": "application/json" };
  const refund = (order) =>
    send("/api/refunds", { method: "POST", headers, body: JSON.stringify({ order }) });
  for (const replayed of [null, "true"]) {
    const response = await refund("o7");
    expect(response.status).toBe(201);
    expect(response.headers.get("idempotent-replayed")).toBe(replayed);
    expect(await response.json()).toEqual({ refund: 1 });
  }
  expect((await refund("o8")).status).toBe(422);
  expect(await redis.lrange("refunds", 0, -1)).toEqual(["o7"]);
});
