/** Runs one cell, on any runtime, and says what it saw as plain data. */
import { gate } from "./gate.js";
import { FAILURE } from "./shapes.js";
import { stageOn } from "./stage.js";

/** Only a cell that is stuck gets this far. It is well inside a lease, so expiry cannot free anything for it. */
const STUCK_AFTER_MS = 10_000;

const describe = (error) => (error.name === "InvalidArgumentError" ? error.name : error.message);

/** Each call returns the next one's result as it is, except that a handler must make a response of the value. */
function runNested([{ call, place }, ...inner], work) {
  if (inner.length === 0) return call.run(place, work);
  const runInner = () => runNested(inner, work);
  return call.run(place, call.isHttp ? () => runInner().then(inner[0].call.unwrap) : runInner);
}

function valueIn(result, [call, ...inner]) {
  const value = call.unwrap(result);
  return inner.length === 0 || call.isHttp ? value : valueIn(value, inner);
}

async function prepare(calls, stage) {
  const levels = [];
  for (const call of calls) {
    const place = { stage, locks: stage.locks, waitUntil: stage.waitUntil, key: `level-${levels.length}` };
    levels.push({ call, place: { ...place, ...(await call.prepare?.(place)) } });
  }
  return levels;
}

async function observe({ calls, shape, isRefused }, stage, waitFor) {
  const levels = await waitFor("the preparation", prepare(calls, stage));
  const [started, mayReturn, mayEnd, cancelled] = [gate(), gate(), gate(), gate()];
  const seen = { wasCancelled: false };
  function onCancel() {
    seen.wasCancelled = true;
    cancelled.open();
  }
  async function work(lease) {
    started.open();
    await mayReturn.opened;
    return shape.work(lease, { mayEnd: mayEnd.opened, onCancel });
  }
  async function sendRivals() {
    await stage.idle();
    seen.rivals = await Promise.all(levels.map(({ call, place }) => call.rival(place)));
  }

  const answer = runNested(levels, work)
    .then((result) => shape.take(valueIn(result, calls)))
    .then(
      ({ got }) => ({ got: Promise.resolve(got).catch(describe) }),
      (error) => ({ got: describe(error) }),
    );

  // Rivals come during the last part of the work, when all that could free the lock too soon has happened.
  const isCallbackLast = !shape.outlasts || isRefused;
  await waitFor("the callback to start", started.opened);
  if (isCallbackLast) await waitFor("the rivals", sendRivals());
  mayReturn.open();
  // A refusal may wait for the source that it has cancelled.
  await waitFor("the call to answer", isRefused ? Promise.race([answer, cancelled.opened]) : answer);
  if (!isCallbackLast) await waitFor("the rivals", sendRivals());
  mayEnd.open();

  seen.got = await waitFor(
    "the output to end",
    answer.then(({ got }) => got),
  );
  await waitFor("what was given to waitUntil", stage.finished());
  const duplicates = levels.map(({ call, place }) => call.duplicate(place));
  seen.duplicates = await waitFor("the duplicates", Promise.all(duplicates));
  seen.reported = stage.errors.filter(({ cause }) => cause === FAILURE).map(({ name }) => name);
  return seen;
}

export async function runCell(cell, redis) {
  let timer;
  const stuck = new Promise((resolve) => {
    timer = setTimeout(resolve, STUCK_AFTER_MS);
  });
  const waitFor = (what, promise) =>
    Promise.race([promise, stuck.then(() => Promise.reject(new Error(`Stuck waiting for ${what}.`)))]);
  try {
    return await observe(cell, stageOn(redis), waitFor);
  } finally {
    clearTimeout(timer);
  }
}
