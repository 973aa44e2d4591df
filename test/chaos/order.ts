/** What a client process is told when it starts, and the settings and names that all of them share. */

import { trueTime } from "./history.js";

export type Clock = "true" | "ahead" | "behind" | "frozen";
export type Plant =
  | "release by anyone"
  | "stall"
  | "second loader"
  | "torn write"
  | "double credit"
  | "failed member's writes"
  | "oversale"
  | "half-sold cart"
  | "skipped step";

export type Way = "pipe" | "http" | "tcp" | "cluster";

/** For each server of a database: the port that leads to it through the faulty network, and its own. */
export type Relays = { port: number; to: number }[];

export interface ClientOrder {
  seed: number;
  clock: Clock;
  /** The URL of the previous release's `dist` folder, for a process that is to run it. */
  previousRelease?: string | undefined;
  subrequests?: number;
  /** Its client has no `execMany`, so each command is a request of its own. */
  sendsSingly?: boolean;
  library?: "ioredis" | "node-redis";
  way: Way;
  plant?: Plant | undefined;
  failsOver?: boolean | undefined;
  /** The address of each database, in a round that goes over HTTP. */
  bridges?: { url: string; token: string }[] | undefined;
  /** The same in a round that goes over TCP. */
  relays?: Relays[] | undefined;
}

export const TTL_MS = 400;
export const TIMEOUT_MS = TTL_MS / 2;
/** Longer than a lock may idle, so that waiting for a ticket's leftover to run out is a stall. */
export const TICKET_MS = 6000;
export const LATCH_COUNT = 3;
export const STEPS = ["charge", "mail", "record"];
export const ACCOUNTS_IN_A_BANK = 4;
export const OPENING_CENTS = 1000;

/** The databases, by their index in a request. */
export const SINGLE = 0;
export const QUORUM = [1, 2, 3];

const numbered = (group: string, count: number): string[] =>
  Array.from({ length: count }, (_, index) => `${group}:${index}`);

/** A multi-lock takes names of one cluster. Names that are used together share a tag, as Redis Cluster needs. */
export const CLUSTERS = numbered("cluster", 6).map((cluster) => numbered(`{${cluster}}/name`, 4));

/** A transfer is between two accounts of one bank. */
export const BANKS = numbered("bank", 6).map((bank) => numbered(`{${bank}}/account`, ACCOUNTS_IN_A_BANK));
/** In these, every transfer is between the same two accounts, so that groups form. */
export const HOT_BANKS = BANKS.slice(4);

export const NAMES = {
  mutex: numbered("mutex", 64),
  shared: numbered("shared", 16),
  pool: numbered("pool", 8),
  renewed: numbered("renewed", 3),
  crowded: numbered("crowded", 1),
  clustered: CLUSTERS.flat(),
  accounts: BANKS.flat(),
};
export const QUORUM_NAMES = {
  brief: numbered("quorum", 12),
  renewed: numbered("quorum-renewed", 2),
  handed: numbered("quorum-handed", 4),
};
/** So many that most have no record when they are asked for. */
export const RARE_NAMES = numbered("rare", 2000);
/** Under the real default lease, which outlasts a round. */
export const LONG_NAMES = numbered("long", 3);

export const GUARD_KEYS = {
  flight: numbered("flight", 8),
  debounce: numbered("debounce", 2),
};

/** Callers meet on a key for a moment, and then move on to a fresh one. */
export const keyOfTheMoment = (group: string, lifeMs: number, ahead = 0): string =>
  `${group}:${Math.floor(trueTime() / lifeMs) + ahead}`;

export const marketOfTheMoment = (): string => `{${keyOfTheMoment("market", 1000)}}`;

const GUARD_SPACES: Record<string, string> = {
  once: "once",
  step: "once",
  flight: "flight",
  debounce: "debounce",
};

export const spaceOf = (name: string): string => GUARD_SPACES[name.split(":")[0] as string] ?? "lock";
export const isOnQuorum = (name: string): boolean => name.startsWith("quorum");

/** The lock whose progress a name counts towards. A name may idle for a multi-lock, but its whole cluster may not. */
export const lockOf = (name: string): string => name.split("/")[0] as string;
