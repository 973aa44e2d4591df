/**
 * The rule is that a call which keeps a record keeps one if, and only if, all of the work succeeded. These are the
 * cells that are meant to differ. The first that applies decides.
 */

const hasHttpGuard = (calls) => calls.some((call) => call.isHttp);

export const DIFFERENCES = [
  {
    reason:
      "singleFlight and transaction refuse output, which they could not store, and that throw fails the calls around it",
    applies: ({ shape, call, inner }) => shape.output && [call, ...inner].some((each) => each.refusesOutput),
    isRecorded: () => false,
  },
  {
    reason: "they cancel the output that they refuse, which leaves only a generator undone",
    applies: ({ shape, call, outer }) =>
      shape.output && !call.isHttp && outer.some((each) => each.refusesOutput),
    isRecorded: ({ shape }) => shape.output !== "generator" && !shape.failsInBackground,
  },
  {
    reason: "singleFlight has no value to cache after a redirect",
    applies: ({ shape, call }) => shape.redirects && call.name === "singleFlight",
    isRecorded: () => false,
  },
  {
    reason: "a transaction writes nothing after any throw",
    applies: ({ shape, call }) => shape.redirects && call.name === "transaction",
    isRecorded: () => false,
  },
  {
    reason: "a transaction ends with its callback, so an inner call's holdUntil work is no part of it",
    applies: ({ shape, call }) => shape.needsLease && !shape.throws && call.name === "transaction",
    isRecorded: () => true,
  },
  {
    reason: "webhookGuard remembers only a 2xx, since a sender takes a redirect for a failed delivery",
    applies: ({ shape, call }) => shape.redirects && call.guard === "webhookGuard",
    isRecorded: () => false,
  },
  {
    reason:
      "idempotencyGuard keeps its record once it has given a status, since the client may have acted on it",
    applies: ({ shape, call }) => shape.outlasts && !shape.throws && call.guard === "idempotencyGuard",
    isRecorded: () => true,
  },
  {
    reason: "an HTTP guard reads on after its client has left, so the source's own end decides",
    applies: ({ shape, call, outer, inner }) =>
      "succeedsIfReadOn" in shape && hasHttpGuard([...outer, call, ...inner]),
    isRecorded: ({ shape }) => shape.succeedsIfReadOn,
  },
];

export function differenceAt({ calls, shape }, depth) {
  const level = { shape, call: calls[depth], outer: calls.slice(0, depth), inner: calls.slice(depth + 1) };
  const difference = DIFFERENCES.find(({ applies }) => applies(level));
  return difference && { isRecorded: difference.isRecorded(level), reason: difference.reason };
}

/** Whether the call at one depth of a cell should have recorded the work, and why. */
export function expectedRecord(cell, depth) {
  if (!cell.calls[depth].records) return { isRecorded: false, reason: "it keeps no record" };
  const { succeeds } = cell.shape;
  const byRule = { isRecorded: succeeds, reason: succeeds ? "all of it succeeded" : "a part failed" };
  return differenceAt(cell, depth) ?? byRule;
}
