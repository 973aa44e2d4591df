import { CALLS } from "./calls.js";
import { SHAPES } from "./shapes.js";

const cellOf = (calls, shape) => ({
  name: `${calls.map(({ name }) => name).join(" around ")}: ${shape.name}`,
  /** Outermost first. */
  calls,
  shape,
  isRefused: Boolean(shape.output) && calls.some((call) => call.refusesOutput),
});

/** `idempotencyGuard` and `transaction` give their work no lease. They meet `holdUntil` as the outer call of a pair. */
const canBeWritten = ({ calls, shape }) => !(shape.needsLease && calls.at(-1).lacksLease);

const cross = (nestings, shapes) =>
  nestings.flatMap((calls) => shapes.map((shape) => cellOf(calls, shape))).filter(canBeWritten);

const ALONE = CALLS.map((call) => [call]);
const PAIRS = CALLS.flatMap((outer) => CALLS.map((inner) => [outer, inner]));

/** The shapes under which a pair is run by default: those whose work goes on after the inner call has answered. */
const NESTED_SHAPES = {
  node: [
    "a Response that is cancelled before it would fail",
    "a stream that fails",
    "holdUntil work that fails",
  ],
  // A cell takes twice as long here. This is the one that leans most on the runtime's own streams.
  workerd: ["a Response that is cancelled before it would fail"],
};

const shapeNamed = (wanted) => SHAPES.find(({ name }) => name === wanted);
const cellsWith = (nestedShapes) => [...cross(ALONE, SHAPES), ...cross(PAIRS, nestedShapes)];

export const ALL_CELLS = cellsWith(SHAPES);

/**
 * Every pair with every shape takes over a minute, so it is run only on request, with `MATRIX=full`. The embedded
 * engine is ten times as slow as redis-server, and runs each call alone.
 */
export function cellsFor(runtime, { MATRIX, REDIS_ENGINE }) {
  if (MATRIX === "full") return ALL_CELLS;
  return cellsWith(REDIS_ENGINE === "redis" ? NESTED_SHAPES[runtime].map(shapeNamed) : []);
}
