import { InvalidArgumentError, RedisUnavailableError } from "../core/errors.js";
import type { Emit, LockName } from "../core/events.js";
import { currentAccount } from "../core/invocation.js";
import { isRenderedByNext, letNextSteer } from "../core/platform.js";
import { shown } from "../util/input.js";
import { within } from "../util/time.js";
import type { AnyRedisClient, Command } from "./connection.js";
import type { Health } from "./health.js";
import { Keys, tagIn } from "./keys.js";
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

interface Query extends Step, Partial<Subject> {
  /** Which of a cluster's masters answers. Default: the first. */
  master?: number;
}

export interface DatabaseSettings {
  prefix: string;
  timeoutMs: number;
  subrequests(): number;
  emit: Emit;
}

function refuseHeldBack(): never {
  throw new RedisUnavailableError("Next.js held the call's `fetch` back for too long.", "slow");
}

/** One client's view of a database. Any request may run twice or late, so every script is safe to repeat. */
export class Database {
  readonly keys: Keys;
  readonly timeoutMs: number;
  readonly health: Health;
  readonly #link: Link;
  readonly #settings: DatabaseSettings;

  constructor(client: AnyRedisClient, settings: DatabaseSettings) {
    this.timeoutMs = settings.timeoutMs;
    this.#link = linkOf(client);
    this.keys = new Keys(settings.prefix, this.isCluster);
    this.health = this.#link.health;
    this.#settings = settings;
  }

  /** Whether steps that are sent together share a request. */
  get gathers(): boolean {
    return this.#link.transport.takesMany;
  }

  get isCluster(): boolean {
    return this.#link.transport.masters !== undefined;
  }

  /** The addresses of a cluster's masters, once it has answered. Any other database has none. */
  get masters(): string[] {
    return this.#link.transport.masters?.() ?? [];
  }

  /** On a cluster, refuses keys that one script cannot have together. Keys that share a slot by chance are refused too. */
  assertTogether(keys: readonly string[]): void {
    if (!this.isCluster) return;
    const [one, other] = new Set(keys.map((key) => tagIn(key) ?? key));
    if (other === undefined) return;
    throw new InvalidArgumentError(
      "name",
      'and every other name or key of one call must share a {tag} on a Redis Cluster, as "{user7}:cart" and ' +
        `"{user7}:stock" do. This call has both ${shown(one)} and ${shown(other)}.`,
    );
  }

  run<T, Args extends ScriptArgs>(
    script: Script<Args>,
    call: Call<NoInfer<Args>>,
    readers: Readers<T>,
  ): Promise<T> {
    const contents = (): Contents => {
      this.assertTogether(call.keys);
      const fields = [String(call.keys.length), ...call.keys, ...encodeArgs(script, call.args)];
      return { script: script as Script, fields };
    };
    return this.#send(call, contents, ({ result, sentAt }) => Reply.read(result, sentAt, readers));
  }

  /** Runs a plain command that changes nothing. `read` throws on a wrong reply. */
  query<T>(command: () => Command, read: (reply: unknown) => T, step?: Query): Promise<T> {
    const contents = (): Contents => ({ fields: command(), master: step?.master ?? 0 });
    return this.#send({ name: [], space: "lock", ...step }, contents, ({ result }) => read(result));
  }

  /** A call that may be answered by another's request must hear from Next.js first. */
  steer(signal: AbortSignal | undefined): Promise<void> {
    return within(
      letNextSteer(this.#link.transport.cache),
      treatmentOf({}).timeouts * this.timeoutMs,
      refuseHeldBack,
      signal,
    );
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
    if (treatmentOf(step).opensCall && this.gathers && isRenderedByNext()) await this.steer(step.signal);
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
