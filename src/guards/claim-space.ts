/** A guard's claim is a lock in a space of its own. */

import type { Client } from "../client/client.js";
import type { GuardSpace } from "../core/spaces.js";
import { SPACES } from "../core/spaces.js";
import type { HandleKind } from "../store/handle.js";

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
