import { createLocks } from "edgelock";
import { BARE_API } from "../calls/api-steps.js";
import { DATA } from "../calls/data.js";
import { AWKWARD_BODIES, GUARDS } from "../calls/guards.js";
import { LOCKS } from "../calls/locks.js";
import { STREAMS } from "../calls/streams.js";
import { workerFor } from "../serve.js";

export default workerFor(
  { ...LOCKS, ...DATA, ...STREAMS, ...GUARDS, ...AWKWARD_BODIES, ...BARE_API },
  createLocks,
);
