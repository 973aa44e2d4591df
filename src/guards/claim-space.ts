/** A guard's claim is a lock in a space of its own. */

import type { Client } from "../client/client.js";
import { type GuardSpace, SPACES } from "../core/spaces.js";
import type { HandleKind } from "../store/handle.js";

/** One kind of handle for every guard, so that a heartbeat can renew any guard's claim. */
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
