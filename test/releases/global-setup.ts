import { buildPreviousRelease } from "../../tooling/previous-release.js";

/** Fills the cache before the test files start, or each of them would run its own build. */
export function setup() {
  buildPreviousRelease();
}
