import type { RedisUnavailableError } from "../core/errors.js";
import type { Emit, LockName } from "../core/events.js";
import { currentAccount } from "../core/invocation.js";
import type { Command, RedisClient } from "./connection.js";
import type { Health } from "./health.js";
import type { Keys } from "./keys.js";
import { type Link, linkOf } from "./link.js";
import type { Answer, Contents } from "./parcel.js";
import { type Readers, Reply } from "./reply.js";
import { encodeArgs, type Script, type ScriptArgs } from "./script.js";
import { type Step, treatmentOf } from "./step.js";
import { Tries } from "./tries.js";

/** What an error event is about. */
interface Subject {
  name: LockName;
  space: string;
}

export interface Call<Args> extends Step, Subject {
  keys: string[];
  args: Args;
}

export interface DatabaseSettings {
  keys: Keys;
  timeoutMs: number;
  subrequests(): number;
  emit: Emit;
}

/** One client's view of a database. Any request may run twice or late, so every script is safe to repeat. */
export class Database {
  readonly keys: Keys;
  readonly timeoutMs: number;
  readonly health: Health;
  readonly #link: Link;
  readonly #settings: DatabaseSettings;

  constructor(client: RedisClient, settings: DatabaseSettings) {
    this.keys = settings.keys;
    this.timeoutMs = settings.timeoutMs;
    this.#link = linkOf(client);
    this.health = this.#link.health;
    this.#settings = settings;
  }

  /** Whether steps that are sent together share a request. */
  get gathers(): boolean {
    return this.#link.transport.takesMany;
  }

  /** On a Redis Cluster, refuses keys that one script cannot have together. `run` checks its own keys. */
  assertTogether(_keys: readonly string[]): void {}

  run<T, Args extends ScriptArgs>(
    script: Script<Args>,
    call: Call<NoInfer<Args>>,
    readers: Readers<T>,
  ): Promise<T> {
    const contents = (): Contents => ({
      script: script as Script,
      fields: [String(call.keys.length), ...call.keys, ...encodeArgs(script, call.args)],
    });
    return this.#send(call, contents, ({ result, sentAt }) => Reply.read(result, sentAt, readers));
  }

  /** Runs a plain command that changes nothing. `read` throws on a wrong reply. */
  query<T>(command: () => Command, read: (reply: unknown) => T, step?: Step & Partial<Subject>): Promise<T> {
    const contents = (): Contents => ({ fields: command() });
    return this.#send({ name: [], space: "lock", ...step }, contents, ({ result }) => read(result));
  }

  /** Sends the steps that are only waiting for company. */
  hurry(): void {
    this.#link.channelFor(currentAccount(this.#settings.subrequests())).hurry();
  }

  report(step: Step & Subject, error: RedisUnavailableError): void {
    if (!treatmentOf(step).isQuiet)
      this.#settings.emit({ type: "error", name: step.name, error }, step.space);
  }

  async #send<T>(step: Step & Subject, contents: () => Contents, read: (answer: Answer) => T): Promise<T> {
    const tries = new Tries(this.#link, step, this.timeoutMs, this.#settings.subrequests());
    for (;;) {
      try {
        return read(await tries.next(contents()));
      } catch (cause) {
        const error = tries.lastError(cause);
        if (!error) continue;
        this.report(step, error);
        throw error;
      }
    }
  }
}
