/** The rules of a webhook's record, for whoever claims it: `webhookGuard`, or a caller of the HTTP API. */
import { refuse } from "../util/input.js";
import { idAsKey, readKey } from "./keys.js";

export const WEBHOOK_REMEMBER = "4d";

const MOST_ID_BYTES = 512;

/** A number past the safe range has been rounded, and could stand for several events. */
export function readWebhookId(given: unknown): string {
  const id = idAsKey(given);
  if (Array.isArray(id) || (typeof id === "string" && id.trim())) return readKey(id, "key", MOST_ID_BYTES);
  return refuse("key", "the event's id: text, a safe integer, a bigint or a list of parts", id);
}
