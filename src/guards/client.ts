/** A guard's claim is a lock in a space of its own. */
import type { Client } from "../client.js";
import { type GuardKind, SPACES } from "../events.js";
import type { HandleKind } from "../lease/handle.js";

export type GuardSpace = (typeof SPACES)[GuardKind];

// The heartbeat object takes the claims of all of them.
export const CLAIM: HandleKind = {
  name: "claim",
  spaces: Object.values(SPACES).filter((space) => space !== "lock"),
};

export const guardClient = (client: Client, space: GuardSpace): Client => ({
  ...client,
  space,
  handleKind: CLAIM,
  emit: (happening) => client.emit(happening, space),
});
