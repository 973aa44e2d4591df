/** Under random faults, what each transaction of a crowd is told agrees with what Redis has stored. */
import { transaction } from "edgelock";
import { expect, test } from "vitest";
import { setUpSimulated } from "../support/clock.js";
import { answer, deliverTwice, hang, hangReply, loseReply, loseRequest } from "../support/faults.js";
import { holdersOf, range, sleep } from "../support/helpers.js";

const KEYS = ["a", "b"];
// The simulated clock seeds `Math.random`.
const pick = (choices) => choices[Math.floor(Math.random() * choices.length)];
const sometimes = (share) => Math.random() < share;

function deliverLate(forward) {
  sleep(pick([100, 2500, 8000])).then(forward);
  return loseRequest();
}
const failAfterLanding = (forward) => forward().then(answer(500, { error: "ERR internal error" }));
const overQuota = answer(400, { error: "ERR max requests limit exceeded" });
const FAULTS = [
  loseReply,
  loseRequest,
  deliverTwice,
  hang,
  hangReply,
  deliverLate,
  failAfterLanding,
  overQuota,
];

/** Appends its id to one key, and gives the text that it left there, in its value or its own error. */
async function append(locks, id) {
  const [key, once] = [pick(KEYS), sometimes(0.4) ? `once ${pick(range(15))}` : `own ${id}`];
  async function work(tx) {
    const seen = tx.text(key) ?? "";
    tx.set(key, `${seen}<${id}>`);
    if (sometimes(0.3)) await sleep(pick([1, 8, 40, 300, 1500]));
    if (sometimes(0.1)) throw Object.assign(new Error("declined"), { seen });
    return { id, left: tx.text(key) };
  }
  await sleep(Math.random() * pick([30, 300, 4000]));
  const signal = sometimes(0.15) ? AbortSignal.timeout(pick([20, 200])) : undefined;
  const [outcome] = await Promise.allSettled([transaction(locks, KEYS, work, { once, signal })]);
  return { id, key, once, value: outcome.value, error: outcome.reason };
}

test.each([0.05, 0.1, 0.2, 0.3, 0.5])("with a share of %d of the requests harmed", async (share) => {
  const { site, locks, clock } = await setUpSimulated({ roundTripMs: 20 });
  const clients = [locks, locks, site.locks()];
  site.harm("*", (forward) => (sometimes(share) ? pick(FAULTS)(forward) : forward()), Infinity);
  const calls = await Promise.all(range(50).map((id) => append(pick(clients), id)));
  site.heal();
  await clock.pass(100_000);

  const stored = { a: (await site.command("GET", "a")) ?? "", b: (await site.command("GET", "b")) ?? "" };
  const timesStored = ({ id, key }) => stored[key].split(`<${id}>`).length - 1;
  for (const call of calls) {
    const { id, key, value, error } = call;
    if (error?.name === "CommitUnknownError") expect(timesStored(call)).toBeLessThanOrEqual(1);
    else expect(timesStored(call), `call ${id}`).toBe(value?.id === id ? 1 : 0);
    const seen = value?.id === id ? value.left : (error?.seen ?? "");
    expect(stored[key].slice(0, seen.length), `what call ${id} saw`).toBe(seen);
  }
  const onceKeys = calls.filter(timesStored).map(({ once }) => once);
  expect(onceKeys.length).toBeGreaterThan(0);
  expect(onceKeys).toEqual([...new Set(onceKeys)]);
  expect(await holdersOf(site.locks(), "a")).toEqual([]);
});
