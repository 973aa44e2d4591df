import { refuse } from "../util/input.js";

/** The part of a key that says what it is for. Names in different spaces never meet. */
export const SPACES = {
  lock: "lock",
  once: "once",
  singleFlight: "flight",
  webhook: "webhook",
  request: "request",
  debounce: "debounce",
} as const;

export type LockKind = keyof typeof SPACES;
export type GuardKind = Exclude<LockKind, "lock">;

export type GuardSpace = (typeof SPACES)[GuardKind];

/** Gives nothing for an object's space. */
export const kindOf = (space: string): LockKind | undefined =>
  (Object.keys(SPACES) as LockKind[]).find((kind) => SPACES[kind] === space);

export function spaceOf(kind: unknown): string {
  const known = Object.keys(SPACES).find((each) => each.toLowerCase() === String(kind).trim().toLowerCase());
  return known
    ? SPACES[known as keyof typeof SPACES]
    : refuse("kind", `one of ${Object.keys(SPACES).join(", ")}`, kind);
}
