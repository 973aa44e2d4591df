/** Mail and database clients return their failures, and so does `fetch`. Recording one would replay it to every retry. */

import { isResponse } from "../util/bodies.js";

export function isFailedValue(value: unknown): boolean {
  const fields = Object(value);
  const { status, data, error } = fields;
  // Work that ends with `return locks.once(…)` has failed if that step has.
  if (status === "ran") return isFailedValue(fields.value);
  if (isResponse(value)) return status === 408 || status === 429 || status >= 500;
  return Boolean(error) && "data" in fields && (data === null || data === undefined);
}
