import { Webhook } from "standardwebhooks";

export const WEBHOOK_SECRET = `whsec_${btoa("a secret for tests")}`;

/** A request as a Standard Webhooks sender signs it. */
export function standardDelivery(id, data) {
  const body = JSON.stringify({ data });
  const sentAt = new Date();
  const headers = {
    "webhook-id": id,
    "webhook-timestamp": String(Math.floor(sentAt.getTime() / 1000)),
    "webhook-signature": new Webhook(WEBHOOK_SECRET).sign(id, sentAt, body),
  };
  return { method: "POST", headers, body };
}
