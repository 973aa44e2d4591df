/** Reads what the guards, latches and fenced writes answered, one key at a time. */
import { groupBy } from "./checker.js";
import { LATCH_COUNT, STEPS } from "./order.js";
import type { Rules } from "./rules.js";

const distinct = (values: unknown[]): number => new Set(values).size;

export const GUARD_RULES: Rules = {
  // Every run has a value of its own, so two values for one key are two completions.
  "once completed twice": (of) => (distinct(of("once").map(({ value }) => value)) > 1 ? [of("once")] : []),

  "a step was skipped": (of) =>
    of("acknowledged")
      .filter(
        ({ at }) =>
          distinct(of("stepped").flatMap((done) => (done.at <= at ? [done.step] : []))) < STEPS.length,
      )
      .map((answer) => [answer, ...of("stepped")]),

  "a ticket's work succeeded twice": (of) => (of("redeemed").length > 1 ? [of("redeemed")] : []),

  // A count that is reached twice was undone in between, or read from before a write that had been acknowledged.
  "a fenced write was lost": (of) =>
    groupBy(of("increment"), ({ value }) => [String(value)])
      .map(([, writes]) => writes)
      .filter((writes) => writes.length > 1),

  "a lock was released before its holdUntil ended": (of) => of("released early").map((fact) => [fact]),

  "an invalidated value was served": (of) =>
    of("loaded").flatMap((read) => {
      const missed = of("invalidated").find(
        ({ from, until }) => read.loadBeganAt < from && until < read.askedAt,
      );
      return missed ? [[missed, read]] : [];
    }),

  "a call was superseded by no later run": (of) =>
    of("superseded")
      .filter((call) => !of("debounced").some((run) => call.from <= run.from && run.until <= call.until))
      .map((call) => [call]),

  "a latch opened early": (of) =>
    of("opened")
      .filter(
        ({ at }) =>
          distinct(of("counting").flatMap((call) => (call.at <= at ? [call.id] : []))) < LATCH_COUNT,
      )
      .map((opened) => [opened, ...of("counting")]),

  "a latch lost a count": (of) =>
    distinct(of("counted").flatMap(({ id, remaining }) => (remaining > 0 ? [id] : []))) >= LATCH_COUNT
      ? [of("counted")]
      : [],

  "a latch's last id changed": (of) =>
    of("counted")
      .filter(({ isLast }) => isLast)
      .flatMap((last) => {
        const other = of("counted").find(({ id, isLast }) => (id === last.id) !== isLast);
        return other ? [[last, other]] : [];
      }),
};
