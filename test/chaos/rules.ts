import { groupBy, type Violation } from "./checker.js";
import type { Fact, FactOf } from "./history.js";

export type Of = <Type extends Fact["type"]>(type: Type) => FactOf<Type>[];

/** Each is given the facts of one key, and gives those that break it, case by case. */
export type Rules = Record<string, (of: Of) => Fact[][]>;

export const checkFacts = (facts: Fact[], rules: Rules): Violation[] =>
  groupBy(facts, ({ key }) => [key]).flatMap(([name, ofKey]) => {
    const byType = new Map(groupBy(ofKey, ({ type }) => [type]));
    const of = ((type) => byType.get(type) ?? []) as Of;
    return Object.entries(rules).flatMap(([rule, find]) =>
      find(of).map((records) => ({ rule, name, records })),
    );
  });
