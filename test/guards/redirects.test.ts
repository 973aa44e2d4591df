import { once } from "node:events";
import { createServer } from "node:http";
import { createLocks } from "edgelock";
import { Hono } from "hono";
import { HTTPException } from "hono/http-exception";
import { expect, onTestFinished, test, vi } from "vitest";
import { setUpSimulated } from "../support/clock.js";
import { failure, invalid, range, sleep } from "../support/helpers.js";
import { setUp } from "../support/site.js";

const withDigest = (digest) => Object.assign(new Error("Next.js"), { digest });
const moved = (headers) =>
  new Response(null, { status: 303, headers: { location: "/orders/7", ...headers } });

/** What a duplicate gets after the first run threw `thrown`. */
async function duplicateOf(thrown, options) {
  const { locks } = await setUpSimulated();
  expect(await failure(locks.once("k", () => Promise.reject(thrown), options))).toBe(thrown);
  return locks.once("k", () => "again", options).catch((rethrown) => ({ rethrown }));
}

test.each(["NEXT_REDIRECT;replace;/orders/7;307;", "NEXT_REDIRECT;push;/a;b=中文\n;308;"])(
  "a duplicate gets Next.js's redirect %j as an error with the same digest",
  async (digest) => {
    const { rethrown } = await duplicateOf(withDigest(digest));
    expect([rethrown instanceof Error, rethrown.digest]).toEqual([true, digest]);
  },
);

test("a thrown 3xx Response is thrown again, with TanStack's options and without its cookie", async () => {
  const options = { to: "/orders/$id", params: { id: 7 } };
  const { rethrown } = await duplicateOf(Object.assign(moved({ "set-cookie": "session=1" }), { options }));
  expect(rethrown).toBeInstanceOf(Response);
  expect([rethrown.status, [...rethrown.headers], rethrown.options]).toEqual([
    303,
    [["location", "/orders/7"]],
    options,
  ]);
});

test("Hono honours the duplicate of its own redirect", async () => {
  const { rethrown } = await duplicateOf(new HTTPException(303, { res: moved() }));
  const response = await new Hono().get("/", () => Promise.reject(rethrown)).request("/");
  expect([response.status, response.headers.get("location")]).toEqual([303, "/orders/7"]);
});

test.each([
  ["SvelteKit's", { status: 303, location: "/orders/7" }],
  ["React Router's data()", { type: "DataWithResponseInit", data: null, init: { status: 302 } }],
  ["one whose options cannot be stored", Object.assign(moved(), { options: { search: () => ({}) } })],
])(
  "after a redirect that cannot be rebuilt (%s), a duplicate is told that the work is done",
  async (_, thrown) => {
    expect(await duplicateOf(thrown)).toEqual({ status: "done" });
  },
);

test.each([
  withDigest("NEXT_HTTP_ERROR_FALLBACK;404"),
  withDigest("DYNAMIC_SERVER_USAGE"),
  new Error("wrapped", { cause: withDigest("NEXT_REDIRECT;push;/;307;") }),
  Object.assign(new Error("the payment API answered 302"), { status: 302, headers: new Headers(), body: "" }),
  new Response(null, { status: 401 }),
  new HTTPException(400),
  { status: 404, body: {} },
  undefined,
])("any other throw frees the key: %o", async (thrown) => {
  expect(await duplicateOf(thrown)).toEqual({ status: "ran", value: "again" });
});

test("`isDone` replaces the test for a redirect", async () => {
  const isDone = async (error) => error.code === "already_paid";
  expect(await duplicateOf({ code: "already_paid" }, { isDone })).toEqual({ status: "done" });
  expect(await duplicateOf(moved(), { isDone })).toMatchObject({ status: "ran" });
  expect(await failure(createLocks().once("k", () => {}, { isDone: true }))).toMatchObject(invalid("isDone"));
});

test.each([1, 3])(
  "control flow out of Next.js's fetch passes unchanged, with no retry, on %i databases",
  async (nodes) => {
    const bailOut = withDigest("DYNAMIC_SERVER_USAGE");
    const exec = vi.fn(() => Promise.reject(bailOut));
    const onEvent = vi.fn();
    const locks = createLocks({ redis: range(nodes).map(() => ({ exec })), onEvent });
    expect(await failure(locks.withLock("a", expect.unreachable))).toBe(bailOut);
    expect([exec.mock.calls.length, onEvent.mock.calls]).toEqual([nodes, []]);
    if (nodes === 1)
      expect(await failure(locks.singleFlight("k", () => 1, { cacheFor: "1s" }))).toBe(bailOut);
  },
);

test("a load's notFound() is no failure of the source, so each waiter gets its own", async () => {
  const { locks } = await setUpSimulated();
  const load = () => sleep(50).then(() => Promise.reject(withDigest("NEXT_HTTP_ERROR_FALLBACK;404")));
  const errors = await Promise.all(
    range(4).map(() => failure(locks.singleFlight("k", load, { cacheFor: "1s" }))),
  );
  expect(errors.map(({ digest }) => digest)).toEqual(Array(4).fill("NEXT_HTTP_ERROR_FALLBACK;404"));
});

test("a 302 that `fetch` gave is another server's, so throwing it frees the key", async () => {
  const { locks } = await setUp();
  const server = createServer((_, response) => response.writeHead(302, { location: "/login" }).end());
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  const charge = async () => {
    throw await fetch(`http://127.0.0.1:${server.address().port}/`, { redirect: "manual" });
  };
  expect((await failure(locks.once("k", charge))).status).toBe(302);
  expect(await locks.peek("k")).toEqual({ status: "absent" });
});
