/** Never run: `tsc` checks what `verify` may return, and what the event's type then is. */
import type { Locks } from "edgelock";
import * as hono from "edgelock/hono";
import { type WebhookOptions, webhookGuard } from "edgelock/http";
import { expectTypeOf } from "vitest";

interface Order {
  id: string;
}
declare const locks: Locks;
declare const order: Order;
declare const isSigned: boolean;
declare const check: () => Promise<Order | null>;
declare const slack: { event_id: string; event: Order };

const name = "shop";
const key = () => "e1";
const ok = () => new Response();

webhookGuard(locks, { name, verify: () => isSigned && { event: order }, key }, (_, { event }) => {
  expectTypeOf(event).toEqualTypeOf<Order>();
  return ok();
});
webhookGuard(
  locks,
  { name, verify: (_body) => ({ event: check() }), key: (event) => event.id },
  (_, { event }) => {
    expectTypeOf(event).toEqualTypeOf<Order>();
    return ok();
  },
);
webhookGuard(locks, { name, verify: async (_body) => isSigned, key }, (_, { event }) => {
  expectTypeOf(event).toEqualTypeOf<true>();
  return ok();
});
webhookGuard(
  locks,
  { name, verify: async (_body) => (isSigned ? { event: order } : ok()), key: ({ id }) => id },
  ok,
);
webhookGuard(locks, { name, verify: (body) => ({ event: JSON.parse(body) }), key: ({ id }) => id }, ok);
hono.webhookGuard(locks, { name, verify: async (_body) => ({ event: await check() }), key: ({ id }) => id });
hono.webhookGuard(locks, { name, verify: () => true, key });

// @ts-expect-error: a bare event
webhookGuard(locks, { name, verify: () => order, key }, ok);
// @ts-expect-error: a bare event that has an `event`
webhookGuard(locks, { name, verify: () => slack, key }, ok);
// @ts-expect-error: a verdict beside the event
webhookGuard(locks, { name, verify: () => ({ valid: isSigned, event: order }), key }, ok);
// @ts-expect-error: a verdict
hono.webhookGuard(locks, { name, verify: async () => ({ status: "bad" }), key });
// @ts-expect-error: a bare event
hono.webhookGuard(locks, { name, verify: check, key });
// @ts-expect-error: `true` gives no order
export const options: WebhookOptions<Order> = { name, verify: () => true, key };
