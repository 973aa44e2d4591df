import { describe, expect, test } from "vitest";
import { DIRECTIONS, sideBySide } from "./side-by-side.js";

function callerOf({ createApp, env }) {
  const app = createApp();
  const headers = { authorization: "Bearer key", "content-type": "application/json" };
  return (path, body) =>
    app.request(
      `/v1/${path}`,
      { method: "POST", headers, body: JSON.stringify(body) },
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
});
