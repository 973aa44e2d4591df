import { REDIRECT } from "./shapes.js";

export const RAN = "ran";
export const KEPT_OUT = "kept out";
export const REPLAYED = "answered from the record";

/** Makes a call again with work of its own, and says which of those three things happened to it. */
export async function attempt(call, place) {
  let hasRun = false;
  function work() {
    hasRun = true;
    return "again";
  }
  try {
    const result = await call.run(place, work);
    if (hasRun) return RAN;
    return call.isBusy?.(result) ? KEPT_OUT : REPLAYED;
  } catch (error) {
    if (error.name === "LockBusyError") return KEPT_OUT;
    if (error.status === REDIRECT.status) return REPLAYED;
    throw error;
  }
}
