import type { Account } from "../core/invocation.js";
import { deferred, ignore } from "../util/time.js";
import type { Script } from "./script.js";
import type { Treatment } from "./step.js";

export interface Answer {
  result: unknown;
  /** The local time just before the request that got this answer was sent. */
  sentAt: number;
}

export interface Contents {
  /** Absent for a plain command. */
  script?: Script | undefined;
  /** A script's keys and arguments, or the whole of a plain command. */
  fields: string[];
  /** Which of a cluster's masters a plain command is for. */
  master?: number;
}

/** The times are local. */
export interface Handling {
  treatment: Treatment;
  account: Account | undefined;
  /** It goes with any request from `earliestAt` on, and has one sent for it at `dueAt`. */
  earliestAt: number;
  dueAt: number;
  /** It fails if it is still unsent then. */
  expiresAt: number;
  /** Called as it is sent. Gives how long to wait for the answer. */
  depart(sentAt: number): number;
}

/** One try at one step, from the channel's queue to its answer. */
export class Parcel {
  readonly script: Script | undefined;
  readonly fields: string[];
  readonly master: number | undefined;
  readonly handling: Handling;
  readonly answer: Promise<Answer>;
  readonly characters: number;
  /** How many times Redis has said that it lacks the script. */
  scriptMisses = 0;
  /** The size of its reply, once Redis has said that the reply was too large to go with the others. */
  replyBytes = 0;
  /** When its caller stops waiting for the request that it is in. */
  deadline = 0;
  /** The most parcels that its request may carry. */
  mostTogether: number;
  /** Takes it out of the queue or the request that it is in. Whichever has it sets this. */
  leave: () => void = ignore;
  resolve: (answer: Answer) => void = ignore;
  reject: (error: unknown) => void = ignore;
  #errand = deferred<() => void>();

  constructor({ script, fields, master }: Contents, handling: Handling) {
    this.script = script;
    this.fields = fields;
    this.master = master;
    this.handling = handling;
    this.characters = fields.reduce((sum, field) => sum + field.length + 3, 0);
    this.mostTogether = script ? Infinity : 1;
    this.answer = new Promise((resolve, reject) => {
      [this.resolve, this.reject] = [resolve, reject];
    });
    this.#awaitErrand();
  }

  /** Runs `errand` in the async context of the parcel's caller, whoever calls this. */
  runAsCaller(errand: () => void): void {
    this.#errand.resolve(errand);
  }

  #awaitErrand(): void {
    this.#errand.promise.then((errand) => {
      this.#errand = deferred();
      this.#awaitErrand();
      errand();
    });
  }
}
