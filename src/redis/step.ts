/** A caller says what kind of step it sends. This table says how each kind is treated. */

export interface Treatment {
  tries: number;
  /** How many timeouts the step may take in all, its time in the queue included. */
  timeouts: number;
  /** It can be the first of its call, so a framework must have its say before the step is sent. */
  opensCall?: true;
  /** It keeps or ends a hold, so it goes ahead of the steps that only ask for one. */
  isUrgent?: true;
  /** Its time counts from its first sending, so that no queue can make it fail unsent. */
  isNeverDropped?: true;
  /** Its failure is no `error` event, since it has been reported before or does not matter. */
  isQuiet?: true;
  /** Nobody awaits it, so it keeps no process alive. */
  isBackground?: true;
}

const KINDS = {
  /** A first try at a hold, and any step that is none of the others. */
  try: { tries: 3, timeouts: 3, opensCall: true },
  /** A first try on one database of a quorum, which keeps one timeout for agreeing on the token. */
  vote: { tries: 3, timeouts: 2, opensCall: true },
  /** Its caller would rather go on without it than wait. */
  brief: { tries: 3, timeouts: 1, opensCall: true },
  /** Its caller has a loop of its own, or can do without it. */
  poll: { tries: 1, timeouts: 3 },
  aside: { tries: 1, timeouts: 3, isQuiet: true },
  /** The renewal loop sends another if this one is not answered in time. */
  renewal: { tries: 1, timeouts: 1, isUrgent: true, isNeverDropped: true },
  checkpoint: { tries: 3, timeouts: 3, isUrgent: true },
  /** A last word: a release, a commit, or a ticket that is given back. */
  last: { tries: 3, timeouts: 3, isUrgent: true, isNeverDropped: true },
  /** A guard's last word, without which the work would run again. */
  record: { tries: 6, timeouts: 3, isUrgent: true, isNeverDropped: true },
  /** A record that has just failed, sent again now that the database is known to answer. */
  recheck: { tries: 3, timeouts: 3, isUrgent: true, isQuiet: true },
  /** Takes back an id whose try went unanswered. */
  withdrawal: { tries: 1, timeouts: 1, isUrgent: true },
  /** One more try at a last word or a withdrawal, after its caller has been answered. */
  retry: { tries: 1, timeouts: 3, isUrgent: true, isQuiet: true, isBackground: true },
  /** The same, for one database of a quorum whose majority has answered. */
  leftover: { tries: 1, timeouts: 3, isQuiet: true, isBackground: true },
} satisfies Record<string, Treatment>;

export type StepKind = keyof typeof KINDS;

export interface Step {
  /** Default `"try"`. */
  kind?: StepKind | undefined;
  signal?: AbortSignal | undefined;
  /** How long it may wait to go with another request. A background step waits at least half of that. */
  patienceMs?: number | undefined;
  /** What is left of the lease that it extends. */
  leaseLeftMs?: number | undefined;
  /** Called for each request that carries it. */
  onSend?: (() => void) | undefined;
  /** Called as each try fails. */
  onFailure?: ((error: unknown) => void) | undefined;
}

export const treatmentOf = ({ kind = "try" }: Step): Treatment => KINDS[kind];
