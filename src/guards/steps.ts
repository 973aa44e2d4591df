/** The runs that the running code is inside of. A `once` that is called during a guard's work is a step of it. */
import type { Client } from "../client/client.js";
import { SPACES } from "../core/spaces.js";
import { type CoveredWork, enclosingWork } from "../lease/covered-work.js";
import { sharedByCopies } from "../util/copies.js";
import { type ClaimRequest, readRemember } from "./options.js";

interface Run {
  prefix: string;
  /** The key of the `once` record that it will write, if it writes one. */
  onceKey: string | undefined;
  /** How long the run's steps must be remembered. Absent for a transaction, which has neither steps nor a claim. */
  stepsKeepMs?: number;
}

const runs = sharedByCopies("runs", new WeakMap<CoveredWork, Run>());

const enclosingRuns = (): Run[] => enclosingWork().flatMap((work) => runs.get(work) ?? []);

/** Makes the calls inside this work its steps, if it is a guard that remembers its runs. */
export function noteGuard(covered: CoveredWork, { prefix }: Client, request: ClaimRequest): void {
  const { spec, keepMs, maxHoldMs } = request;
  if (keepMs === undefined) return;
  // A step must outlast its guard's record, which may be written as much as a whole claim later.
  const stepsKeepMs = keepMs + maxHoldMs + spec.ttlMs;
  runs.set(covered, {
    prefix,
    onceKey: spec.space === SPACES.once ? String(spec.name) : undefined,
    stepsKeepMs,
  });
}

/** For work that will write a `once` record without having claimed its key. */
export function noteOnce(covered: CoveredWork, { prefix }: Client, name: string): void {
  runs.set(covered, { prefix, onceKey: name });
}

export const isEnclosingOnce = ({ prefix }: Client, name: string): boolean =>
  enclosingRuns().some((run) => run.prefix === prefix && run.onceKey === name);

export const isStep = (): boolean => enclosingRuns().some((run) => run.stepsKeepMs !== undefined);

/** How long the enclosing guards need a step to be remembered. It is 0 outside a guard, or if a period was chosen. */
export const stepMsFor = (remember: unknown): number =>
  remember === undefined ? Math.max(0, ...enclosingRuns().map((run) => run.stepsKeepMs ?? 0)) : 0;

/** The chosen period, or else the default raised to what the enclosing guards need. */
export const rememberMsFor = (remember: unknown): number =>
  Math.max(readRemember(remember), stepMsFor(remember));

/** The tokens of the enclosing runs of one kind of guard. */
export const enclosingTokens = (space: string): number[] =>
  enclosingWork().flatMap(({ active: { hold } }) => (hold.space === space ? hold.token : []));
