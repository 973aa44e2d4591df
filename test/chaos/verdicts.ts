/** All of the checkers together. */
import { checkHolds, type Violation } from "./checker.js";
import { GUARD_RULES } from "./guard-checker.js";
import { MARKET_RULES } from "./market-checker.js";
import { checkBooks, MONEY_RULES } from "./money-checker.js";
import { isOnQuorum, spaceOf } from "./order.js";
import type { Idling } from "./progress-checker.js";
import type { History } from "./round.js";
import { checkFacts } from "./rules.js";

export const violationsIn = ({ holds, facts }: History): Violation[] => [
  ...checkHolds([...holds.values()]),
  ...checkFacts(facts, { ...GUARD_RULES, ...MONEY_RULES, ...MARKET_RULES }),
  ...checkBooks(facts),
];

export const stallsAmong = (idling: Idling[]): Idling[] =>
  idling.filter(({ idleMs, boundMs }) => idleMs > boundMs);

export const KINDS_OF_WAIT = ["a lock", "a quorum", "a guard"] as const;

export function idlingOn(kind: (typeof KINDS_OF_WAIT)[number], idling: Idling[]): Idling[] {
  const kindOf = (lock: string) =>
    isOnQuorum(lock) ? "a quorum" : spaceOf(lock) === "lock" ? "a lock" : "a guard";
  return idling.filter(({ lock }) => kindOf(lock) === kind);
}
