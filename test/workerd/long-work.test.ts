import { afterAll, beforeAll, test } from "vitest";
import { scriptNameOf } from "../../tooling/scripts.js";
import { startWorker } from "../../tooling/workerd.js";
import { holdersOf, sleep, until, untilFree } from "../support/helpers.js";
import { openSite } from "../support/site.js";
import { requestToReset } from "../support/sockets.js";

let site;
let worker;
let locks;
const call = (route, name = route) => fetch(`${worker.url}/${route}/${name}`);

beforeAll(async () => {
  site = await openSite();
  locks = site.locks();
  worker = await startWorker(new URL("fixtures/long-work.ts", import.meta.url), { bindings: site.env });
});
afterAll(() => Promise.all([worker.close(), site.close()]));

test.concurrent("work that outlasts the default lease is covered, for one more request", async ({
  expect,
}) => {
  expect(await (await call("long")).text()).toBe("done");
  const sent = site.commands.filter((command) => command.includes("edgelock:lock:{long}")).map(scriptNameOf);
  expect(sent).toEqual(["acquire", "extend", "release"]);
});

test.concurrent.for(["response", "pipe"])(
  "a %s reaches a real client at once, and holds the lock until it ends",
  async (form, { expect }) => {
    const response = await call(form);
    expect([response.status, await locks.tryAcquire(form, { wait: 100 })]).toEqual([201, null]);
    await site.command("SET", `${form}:end`, "yes");
    expect(await response.text()).toMatch(/^a\.*z$/);
    expect(await holdersOf(locks, form)).toEqual([]);
  },
);

async function disconnectFrom(form, name, expect) {
  const reset = requestToReset(`${worker.url}/${form}/${name}`);
  await reset.answered;
  expect(await holdersOf(locks, name)).toHaveLength(1);
  reset();
}

// Local workerd now and then drops a body without cancelling it. Reading ahead must then find its end.
test.concurrent.for(["response", "pipe", "stream"])(
  "a %s frees the lock when its client disconnects",
  async (form, { expect }) => {
    const name = `left-${form}`;
    await disconnectFrom(form, name, expect);
    await sleep(500).then(() => site.command("SET", `${name}:end`, "yes"));
    await untilFree(locks, name);
  },
);

// A generator is never read ahead, so only a try in which workerd does cancel can show this.
test.concurrent("a generator frees the lock when its client disconnects", { retry: 5 }, async ({
  expect,
}) => {
  const name = crypto.randomUUID();
  await disconnectFrom("generator", name, expect);
  await until(async () => expect(await holdersOf(locks, name)).toEqual([]), 5000);
});

test.concurrent("a cancel aborts the signal and frees the lock", async ({ expect }) => {
  expect(await (await call("cancelled")).json()).toEqual([true, []]);
});

test.concurrent("a complete Response is the same object, and the lock is free", async ({ expect }) => {
  expect(await (await call("complete")).json()).toEqual([
    [true, 0, 7],
    [true, 0, 500_000],
  ]);
});

test.concurrent("a complete 20 MB Response is whole for a client that pauses past the lease", async ({
  expect,
}) => {
  // Compressed, the body would fit in the socket's buffers, and the pause would hold nothing back.
  const response = await fetch(`${worker.url}/large/large`, { headers: { "accept-encoding": "identity" } });
  await sleep(5000);
  expect(await holdersOf(locks, "large"), "the lease has ended").toEqual([]);
  expect((await response.arrayBuffer()).byteLength).toBe(20_000_000);
});

test.concurrent("a body fetched with the lease's signal outlives the release", async ({ expect }) => {
  expect(await (await call("fetched")).text()).toContain("WRONGPASS");
});

test.concurrent("holdUntil keeps the lock, and the invocation, after the answer", async ({ expect }) => {
  expect(await (await call("later")).text()).toBe("accepted");
  expect(await locks.tryAcquire("later", { wait: 200 })).toBeNull();
  await site.command("SET", "later:end", "yes");
  await untilFree(locks, "later");
});

test.concurrent("a call that the holder does not await waits its turn", async ({ expect }) => {
  expect(await (await call("unawaited")).json()).toBe(2);
});
