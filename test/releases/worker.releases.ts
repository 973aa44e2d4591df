import { expect, test } from "vitest";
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

test.each([
  [{ kind: "once" }, 200],
  [{ kind: "webhook", name: "shop" }, 400],
  [{ kind: "debounce", quietFor: "1ms" }, 400],
])("the previous Worker completes a claim of %j only if it knows how", async (kind, status) => {
  const { writer, reader } = await sideBySide(DIRECTIONS[1]);
  const [current, previous] = [callerOf(writer), callerOf(reader)];
  const { claim } = await (await current("guards/claim", { key: "k", ...kind })).json();
  expect((await previous("guards/complete", { claim, value: 1 })).status).toBe(status);
  expect((await current("guards/complete", { claim, value: 1 })).status).toBe(200);
});
