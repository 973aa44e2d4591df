import { expect, test } from "vitest";
import { assertReleased, outcomeOf } from "../../src/lease/ending.js";

const ENDED = { is: "ended" };
const MISSING = { is: "missing", error: new Error("no answer") };
const lost = (reason, isOverdue = false) => ({ is: "lost", reason, isOverdue });

function verdictOf(call) {
  try {
    return call() ?? "returns";
  } catch (error) {
    return error.reason ?? error.message;
  }
}

// What happened, then what `withLock` gives and what `release()` does.
const ENDINGS = [
  [{ answer: ENDED }, "value", "returns"],
  [{ answer: ENDED, wasGood: false }, "value", "returns"],
  [{ answer: ENDED, lostBefore: "lapsed" }, "lapsed", "lapsed"],
  [{ answer: ENDED, lostBefore: "lapsed", isCompletion: true }, "value", "returns"],
  [{ answer: lost("lapsed") }, "lapsed", "lapsed"],
  [{ answer: lost("taken"), lostBefore: "lapsed" }, "taken", "taken"],
  [{ answer: lost("lapsed", true) }, "lapsed", "lapsed"],
  [{ answer: lost("lapsed"), wasGood: true }, "lapsed", "lapsed"],
  [{ answer: lost("taken", true), wasGood: true }, "value", "returns"],
  [{ answer: lost("forced", true), wasGood: true }, "forced", "forced"],
  [{ answer: lost("taken", true), wasGood: true, isCompletion: true }, "taken", "taken"],
  [{ answer: MISSING, wasGood: true }, "value", "no answer"],
  [{ answer: MISSING, wasGood: false }, "lapsed", "no answer"],
  [{ answer: MISSING, wasGood: false, lostBefore: "forced" }, "forced", "forced"],
];

test.each(ENDINGS)("after %j, withLock gives %s and release %s", (ending, ofWithLock, ofRelease) => {
  expect(verdictOf(() => outcomeOf({ status: "fulfilled", value: "value" }, ending))).toBe(ofWithLock);
  expect(verdictOf(() => outcomeOf({ status: "rejected", reason: new Error("own") }, ending))).toBe("own");
  expect(verdictOf(() => assertReleased(ending))).toBe(ofRelease);
});
