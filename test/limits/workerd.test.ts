/** The limits hold in workerd as they do on the simulated clock, so the matrix can fail under them. */
import { afterAll, beforeAll, beforeEach, expect, test } from "vitest";
import { startWorker } from "../../tooling/workerd.js";
import { hang } from "../support/faults.js";
import { openSite } from "../support/site.js";
import { takeDown } from "./scenes.js";

let site;
let worker;

beforeAll(async () => {
  site = await openSite();
  worker = await startWorker(new URL("worker.ts", import.meta.url), { bindings: site.env });
});
beforeEach(() => site.reset());
afterAll(() => Promise.all([worker.close(), site.close()]));

const play = async (scene) => (await fetch(`${worker.url}/${scene}`)).json();

test("each invocation gets 50 subrequests, also from its timers", async () => {
  for (const error of await Promise.all([play("subrequests"), play("subrequests")])) {
    expect(error).toMatchObject({ reason: "subrequests" });
  }
  expect(site.requests).toHaveLength(100);
});

test("a request that times out on a passed-in client gives up its connection", async () => {
  takeDown(site, hang);
  expect(await play("abort")).toEqual({ reason: "unreachable", connected: 0 });
});

test("fetches past the sixth wait for a connection", async () => {
  takeDown(site, hang);
  expect(await play("connections")).toEqual({ connected: 6, queued: 2 });
});
