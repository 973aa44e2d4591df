import { isControlFlow } from "../core/platform.js";
import { newId } from "../util/ids.js";
import { deferred, now } from "../util/time.js";
import type { Command, CommandOutcome } from "./connection.js";
import { isFlagRefused, isScriptMissing, isTooLarge } from "./failures.js";
import type { Health } from "./health.js";
import { allowancesIn } from "./loads.js";
import type { Parcel } from "./parcel.js";
import { KEY_LOCKING_FLAG, type Script } from "./script.js";
import type { Transport } from "./transport.js";

/** The database that a request goes to. */
export interface Destination {
  transport: Transport;
  health: Health;
}

/** After this many misses, a parcel stops relying on the source that another in its request brings. */
const MOST_SCRIPT_MISSES = 3;
/** What any script may answer in place of its own reply. See `allowance.lua` and `lateness.lua` in `lua/include/`. */
const NOT_SERVED = /^(large|overdue)\n(\d+)$/;

/** One request, which gives each of its parcels an outcome of its own. */
export class Request {
  readonly #destination: Destination;
  readonly #load: Parcel[];
  readonly #sendAgain: (parcel: Parcel) => void;
  readonly #hasFlag: boolean;
  /** The parcels whose callers still wait, each with the timer of its timeout. */
  readonly #waiting = new Map<Parcel, ReturnType<typeof setTimeout>>();
  readonly #controller = new AbortController();
  readonly #ended = deferred<void>();
  readonly #sentAt = now();

  /** `sendAgain` takes a parcel that Redis did not serve through no fault of its own. That is not counted as a try. */
  constructor(destination: Destination, load: Parcel[], sendAgain: (parcel: Parcel) => void) {
    this.#destination = destination;
    this.#load = load;
    this.#sendAgain = sendAgain;
    this.#hasFlag = !destination.health.refusesFlag;
  }

  /** Resolves once it is answered, or nobody waits for it any more. It is sent in the context of `carrier`'s caller. */
  send(carrier: Parcel): Promise<void> {
    for (const parcel of this.#load) {
      const timeoutMs = parcel.handling.depart(this.#sentAt);
      const timeOut = (): void => parcel.reject(new Error(`No reply within ${Math.round(timeoutMs)} ms`));
      this.#waiting.set(parcel, setTimeout(timeOut, timeoutMs));
      parcel.deadline = this.#sentAt + timeoutMs;
      parcel.leave = () => this.#drop(parcel);
    }
    carrier.runAsCaller(() =>
      this.#destination.transport.send(this.#commands(), this.#controller, carrier.master).then(
        (outcomes) => this.#end((parcel, index) => this.#deliver(parcel, outcomes[index] as CommandOutcome)),
        // A framework steers only the caller in whose context it threw.
        (error) =>
          this.#end((parcel) =>
            isControlFlow(error) && parcel !== carrier ? this.#sendAgain(parcel) : this.#fail(parcel, error),
          ),
      ),
    );
    return this.#ended.promise;
  }

  /** A pipeline runs in order, so only the first command that needs a script's source carries it. */
  #commands(): Command[] {
    // The nonce keeps frameworks that cache `fetch` from answering in Redis's place.
    const nonce = newId().slice(0, 16);
    const { clock } = this.#destination.transport;
    const allowanceOf = allowancesIn(this.#load);
    const carried = new Set<Script>();
    return this.#load.map((parcel, index): Command => {
      const { script, fields, scriptMisses } = parcel;
      if (!script) return fields as Command;
      const last = clock ? `@${clock.timeAt(parcel.deadline)}` : nonce + index;
      const tail = [...fields, String(allowanceOf(parcel)), last];
      if (scriptMisses < (carried.has(script) ? MOST_SCRIPT_MISSES : 1))
        return ["EVALSHA", this.#hasFlag ? script.keyLockingSha : script.sha, ...tail];
      carried.add(script);
      return ["EVAL", (this.#hasFlag ? KEY_LOCKING_FLAG : "") + script.parts.join(""), ...tail];
    });
  }

  #deliver(parcel: Parcel, { result, error }: CommandOutcome): void {
    if (!error) this.#destination.health.answered(this.#sentAt);
    const [, why, number] = (typeof result === "string" && NOT_SERVED.exec(result)) || [];
    if (error) {
      this.#fail(parcel, error);
    } else if (why === "large" && this.#load.length > 1) {
      parcel.replyBytes = Number(number);
      this.#sendAgain(parcel);
    } else if (why === "overdue" && now() < parcel.deadline) {
      this.#destination.transport.clock?.learn(Number(number));
      this.#sendAgain(parcel);
    } else if (why === "overdue") {
      parcel.reject(new Error("The request reached Redis after its timeout"));
    } else {
      parcel.resolve({ result, sentAt: this.#sentAt });
    }
  }

  #fail(parcel: Parcel, error: unknown): void {
    if (this.#canMend(parcel, error)) this.#sendAgain(parcel);
    else parcel.reject(error);
  }

  /** Notes what Redis lacked or refused, if the parcel can be sent in a way that Redis will take. */
  #canMend(parcel: Parcel, error: unknown): boolean {
    const { length } = this.#load;
    if (!parcel.script) return false;
    if (isScriptMissing(error)) return parcel.scriptMisses++ < MOST_SCRIPT_MISSES;
    if (this.#hasFlag && isFlagRefused(error)) this.#destination.health.refusesFlag = true;
    else if (length > 1 && isTooLarge(error)) parcel.mostTogether = Math.floor(length / 2);
    else return false;
    return true;
  }

  #end(settle: (parcel: Parcel, index: number) => void): void {
    this.#ended.resolve();
    this.#load.forEach((parcel, index) => {
      if (this.#forget(parcel)) settle(parcel, index);
    });
  }

  /** A request that nobody waits for gives up its connection. */
  #drop(parcel: Parcel): void {
    if (!this.#forget(parcel) || this.#waiting.size > 0) return;
    this.#controller.abort();
    this.#ended.resolve();
  }

  #forget(parcel: Parcel): boolean {
    clearTimeout(this.#waiting.get(parcel));
    return this.#waiting.delete(parcel);
  }
}
