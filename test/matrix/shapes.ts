/**
 * Every shape of work.
 *
 *   work(lease, script)  the callback. What outlasts it waits for `script.mayEnd`
 *   take(value)          what the caller does with the callback's value
 *   gives                the text that the caller has in the end, or the message of its error
 *   succeeds             whether every part succeeds; `succeedsIfReadOn`, if that differs when it is read to its end
 *   output               the form of the output that it returns, if it does
 *   outlasts             whether a part goes on after the callback
 *   needsLease           whether the callback uses its lease
 *   redirects, throws    whether the callback throws a redirect, or a failure
 *   failsInBackground    whether what it gives to `holdUntil` fails
 */
import { HTTPException } from "hono/http-exception";
import { ignore, leaveEarly, readToEnd, source, streamOf, takeValue } from "./output.js";

export const FAILURE = new Error("the work failed");
export const REDIRECT = new HTTPException(303, {
  message: "a redirect",
  res: { headers: { location: "/orders/1" }, body: null },
});

function raise(thrown) {
  throw thrown;
}

const CALLBACKS = [
  { name: "a value", work: () => "az", gives: "az", succeeds: true },
  { name: "a throw", work: () => raise(FAILURE), gives: FAILURE.message, succeeds: false, throws: true },
  {
    name: "a redirect",
    work: () => raise(REDIRECT),
    gives: REDIRECT.message,
    succeeds: true,
    redirects: true,
  },
  {
    name: "a complete Response",
    work: () => new Response("az"),
    take: readToEnd,
    gives: "az",
    succeeds: true,
    output: "complete Response",
  },
];

const WRAPPERS = {
  Response: (generator) => new Response(streamOf(generator)),
  stream: streamOf,
  generator: (generator) => generator,
};

const outputs = (output, endings) =>
  endings.map(({ ending, failure, ...shape }) => ({
    name: `a ${output} that ${ending}`,
    work: (_, script) => WRAPPERS[output](source(script, failure)),
    output,
    outlasts: true,
    ...shape,
  }));

const READ_ENDINGS = [
  { ending: "ends", take: readToEnd, gives: "az", succeeds: true },
  { ending: "fails", failure: FAILURE, take: readToEnd, gives: FAILURE.message, succeeds: false },
];

// The request behind a stream was made, whether or not anyone reads the answer.
const STREAM_ENDINGS = [
  ...READ_ENDINGS,
  { ending: "is cancelled", take: leaveEarly, gives: "a", succeeds: true },
  {
    ending: "is cancelled before it would fail",
    failure: FAILURE,
    take: leaveEarly,
    gives: "a",
    succeeds: true,
    succeedsIfReadOn: false,
  },
  { ending: "is ignored", take: ignore, gives: "nothing", succeeds: true },
];

// A generator is the work itself, so one that is left has not been done.
const GENERATOR_ENDINGS = [
  ...READ_ENDINGS,
  { ending: "is left unfinished", take: leaveEarly, gives: "a", succeeds: false, succeedsIfReadOn: true },
];

const holding = ({ background, answer = () => "az", ...shape }) => ({
  work(lease, script) {
    lease.holdUntil(background(script));
    return answer(script);
  },
  gives: "az",
  needsLease: true,
  outlasts: true,
  ...shape,
});

const HOLD_UNTIL = [
  { name: "holdUntil work that ends", background: ({ mayEnd }) => mayEnd, succeeds: true },
  {
    name: "holdUntil work that fails",
    background: ({ mayEnd }) => mayEnd.then(() => raise(FAILURE)),
    succeeds: false,
    failsInBackground: true,
  },
  {
    name: "holdUntil work that outlasts a throw",
    background: ({ mayEnd }) => mayEnd,
    answer: () => raise(FAILURE),
    gives: FAILURE.message,
    succeeds: false,
    throws: true,
  },
  {
    name: "a stream that outlasts failed holdUntil work",
    background: () => Promise.reject(FAILURE),
    answer: (script) => streamOf(source(script)),
    take: readToEnd,
    output: "stream",
    succeeds: false,
    failsInBackground: true,
  },
].map(holding);

export const SHAPES = [
  ...CALLBACKS,
  ...outputs("Response", STREAM_ENDINGS),
  ...outputs("stream", STREAM_ENDINGS),
  ...outputs("generator", GENERATOR_ENDINGS),
  ...HOLD_UNTIL,
].map((shape) => ({ take: takeValue, ...shape }));
