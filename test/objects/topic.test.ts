import { topic } from "edgelock/objects";
import { expect, test } from "vitest";
import { setUpSimulated } from "../support/clock.js";
import { failure, range, sleep } from "../support/helpers.js";
import { setUp } from "../support/site.js";

const MISSED = { name: "MessagesMissedError" };

async function setUpTopic(options) {
  const { site, locks } = await setUp({ timeout: "30s" });
  const log = topic(locks, "t", options);
  async function publishAll(values) {
    const messages = [];
    for (const value of values) messages.push({ id: await log.publish(value), value });
    return messages;
  }
  return { site, log, publishAll };
}

test("is read in order, from the oldest or after an id", async () => {
  const { log, publishAll } = await setUpTopic();
  expect(await log.read()).toEqual([]);
  const messages = await publishAll(range(120));
  expect(await log.read()).toEqual(messages);
  expect(await log.read({ after: messages[9].id, limit: 60 })).toEqual(messages.slice(10, 70));
  expect(await log.read({ after: messages[119].id })).toEqual([]);
});

test("a reader is told once it has fallen behind the cap, and not before", async () => {
  const { log, publishAll } = await setUpTopic({ retain: 3 });
  const messages = await publishAll(range(5));
  expect(await log.read({ after: messages[1].id })).toEqual(messages.slice(2));
  expect(await failure(log.read({ after: messages[0].id }))).toMatchObject(MISSED);
  expect(await failure(log.subscribe({ after: messages[0].id }).next())).toMatchObject(MISSED);
  expect(await log.read()).toEqual(messages.slice(2));
});

test("a reader is told if the stream was lost and began again", async () => {
  const { site, log, publishAll } = await setUpTopic();
  const after = await log.publish("old");
  await site.command("FLUSHALL");
  await sleep(5);
  await publishAll(range(3));
  expect(await failure(log.read({ after }))).toMatchObject(MISSED);
});

test.each([
  [undefined, ["old", 0, 1, 2]],
  ["now", [0, 1, 2]],
])("a subscriber after %s gets %j, and ends on an abort", async (after, expected) => {
  const { site, log, publishAll } = await setUpTopic();
  await log.publish("old");
  const stop = new AbortController();
  const seen = [];
  const following = (async () => {
    for await (const { value } of log.subscribe({ after, signal: stop.signal })) seen.push(value);
  })();
  await expect.poll(() => site.count("topicRead")).toBeGreaterThan(1);
  await publishAll(range(3));
  await expect.poll(() => seen).toEqual(expected);
  stop.abort();
  await following;
});

test("an idle subscriber backs off", async () => {
  const { site, locks } = await setUpSimulated();
  const log = topic(locks, "t");
  expect(await log.subscribe({ signal: AbortSignal.timeout(3000) }).next()).toMatchObject({ done: true });
  expect(site.count("topicRead")).toBeLessThan(16);
});

test("a page of large messages stays small", async () => {
  const { log, publishAll } = await setUpTopic();
  await publishAll([..."abcde"].map((letter) => letter.repeat(1_000_000)));
  const page = await log.read();
  expect([page.length, (await log.read({ after: page.at(-1).id })).length]).toEqual([3, 2]);
});

test("a publisher that gives no `retain` keeps the topic's own", async () => {
  const { site, log, publishAll } = await setUpTopic({ retain: 2 });
  await publishAll(range(2));
  await topic(site.locks(), "t").publish(2);
  expect((await log.read()).map(({ value }) => value)).toEqual([1, 2]);
});
