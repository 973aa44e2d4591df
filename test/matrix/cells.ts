import { CALLS } from "./calls.js";
import { SHAPES } from "./shapes.js";

const cellOf = (calls, shape) => ({
  name: `${calls.map(({ name }) => name).join(" around ")}: ${shape.name}`,
  /** Outermost first. */
  calls,
  shape,
  isRefused: Boolean(shape.output) && calls.some((call) => call.refusesOutput),
});

/** `idempotencyGuard` gives its handler no lease. It meets `holdUntil` as the outer call of a pair. */
const canBeWritten = ({ calls, shape }) => !(shape.needsLease && calls.at(-1).lacksLease);

const cross = (nestings, shapes) =>
  nestings.flatMap((calls) => shapes.map((shape) => cellOf(calls, shape))).filter(canBeWritten);

const ALONE = CALLS.map((call) => [call]);
const PAIRS = CALLS.flatMap((outer) => CALLS.map((inner) => [outer, inner]));

/** The three ways in which an inner call's work, and its failure, reach the call around it after it has answered. */
const NESTED_SHAPES = [
  "a stream that fails",
  "a Response that is cancelled before it would fail",
  "holdUntil work that fails",
].map((wanted) => SHAPES.find(({ name }) => name === wanted));

export const ALL_CELLS = [...cross(ALONE, SHAPES), ...cross(PAIRS, SHAPES)];

/** Every pair with every shape takes minutes, so it is run only on request, with `MATRIX=full`. */
export const cellsFor = ({ MATRIX }) =>
  MATRIX === "full" ? ALL_CELLS : [...cross(ALONE, SHAPES), ...cross(PAIRS, NESTED_SHAPES)];
