export { type IdempotencyOptions, idempotencyGuard } from "./idempotency-guard.js";
export { type Delivery, type WebhookOptions, webhookGuard } from "./webhook-guard.js";
