import { expect, test } from "vitest";
import { retryIdFor } from "../../worker/retry-id.js";

test("a call has the id that 0.3.0 gave it, so a retry across a deploy is not applied twice", async () => {
  const body = { name: "x", value: { b: [{ d: 1, c: "é" }], 10: 1, 9: 2, a: null }, retain: 5 };
  expect(await retryIdFor("/v1/topics/publish", "k", body)).toBe("f7c8a239c6fd55ea5b747d88b03d5881");
});
