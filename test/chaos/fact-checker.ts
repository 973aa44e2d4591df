/** Reads what the guards, latches and fenced writes answered, one key at a time. */
import { groupBy, type Violation } from "./checker.js";
import type { Fact } from "./history.js";
import { LATCH_COUNT } from "./order.js";

type Of = <Type extends Fact["type"]>(type: Type) => (Fact & { type: Type })[];

const distinct = (values: unknown[]): number => new Set(values).size;

/** Each gives the facts that break its rule, case by case. */
const RULES: Record<string, (of: Of) => Fact[][]> = {
  // Every run has a value of its own, so two values for one key are two completions.
  "once completed twice": (of) => (distinct(of("once").map(({ value }) => value)) > 1 ? [of("once")] : []),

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

export const checkFacts = (facts: Fact[]): Violation[] =>
  groupBy(facts, ({ key }) => [key]).flatMap(([name, ofKey]) => {
    const byType = new Map(groupBy(ofKey, ({ type }) => [type]));
    const of = ((type) => byType.get(type) ?? []) as Of;
    return Object.entries(RULES).flatMap(([rule, find]) =>
      find(of).map((records) => ({ rule, name, records })),
    );
  });
