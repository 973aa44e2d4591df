/** What the writer of a sample and its tests must agree on. */

export const RICH_VALUE = { at: new Date(0), ids: new Map([["a", 5n]]), bytes: Uint8Array.of(0, 255) };

export const order = (key, body) =>
  new Request("https://shop.example/orders", {
    method: "POST",
    headers: { "idempotency-key": key, "content-type": "application/json" },
    body,
  });
