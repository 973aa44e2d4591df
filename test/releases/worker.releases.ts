import { describe, expect, test } from "vitest";
import { DIRECTIONS, sideBySide } from "./side-by-side.js";

function callerOf({ createApp, env }) {
  const app = createApp();
  const headers = { authorization: "Bearer key", "content-type": "application/json" };
  return (path, body, more) =>
    app.request(
      `/v1/${path}`,
      { method: "POST", headers: { ...headers, ...more }, body: JSON.stringify(body) },
      { ...env, API_KEY: "key" },
    );
}

describe.each(DIRECTIONS)("$direction", (direction) => {
  test.each([{ kind: "once" }, { kind: "webhook", name: "shop" }, { kind: "debounce", quietFor: "1ms" }])(
    "a claim of the kind $kind is completed by the other Worker",
    async (kind) => {
      const { writer, reader } = await sideBySide(direction);
      const { claim } = await (await callerOf(writer)("guards/claim", { key: "k", ...kind })).json();
      expect((await callerOf(reader)("guards/complete", { claim, value: 1 })).status).toBe(200);
    },
  );

  test("a limiter's request that is retried on the other Worker counts once", async () => {
    const { writer, reader } = await sideBySide(direction);
    const retry = { "idempotency-key": crypto.randomUUID() };
    for (const side of [writer, reader]) {
      const answer = await callerOf(side)(
        "rate-limiters/try-acquire",
        { name: "r", limit: 5, per: "1h", permits: 2 },
        retry,
      );
      expect(await answer.json()).toMatchObject({ allowed: true, remaining: 3 });
    }
  });
});
