import { isOnWorkers, WORKERS_PATIENCE_MS } from "../core/platform.js";
import { backgroundTimer, deferred, ignore } from "../util/time.js";
import { MOST_VALUE_BYTES } from "../util/values.js";
import { bytesOf, joined } from "./chunks.js";

/** Passes a body on as it is produced and keeps a copy. It reads on without the client while the copy can be kept. */
export class Relay {
  readonly response: Response;
  readonly #source: ReadableStreamDefaultReader<Uint8Array>;
  readonly #leaseSignal: AbortSignal;
  readonly #declaredBytes: number;
  readonly #copy = deferred<{ body?: Uint8Array | undefined } | { error: unknown }>();
  #kept: Uint8Array[] | undefined = [];
  #bytes = 0;
  #unsent: Uint8Array[] = [];
  #change = deferred<void>();
  #hasClientLeft = false;
  #end: { error?: unknown } | undefined;
  #cancelTimer: (() => void) | undefined;

  /** The client sees the end only after `recorded`, so that its next request finds the record. */
  constructor(
    original: Response & { body: ReadableStream },
    leaseSignal: AbortSignal,
    recorded: Promise<unknown>,
  ) {
    this.#source = original.body.getReader();
    this.#leaseSignal = leaseSignal;
    this.#declaredBytes = Number(original.headers.get("content-length"));
    const body = new ReadableStream<Uint8Array>(
      { pull: (client) => this.#send(client, recorded), cancel: () => this.#onClientLeft() },
      { highWaterMark: 0 },
    );
    this.response = new Response(body, original);
    leaseSignal.addEventListener("abort", () => this.#stopIfUnwanted());
  }

  /** Resolves to the whole body, or to nothing if it was too large or was given up. Rejects if the source fails. */
  read(): Promise<Uint8Array | undefined> {
    this.#awaitClient();
    this.#pump()
      .then(
        () => ({}),
        (error) => ({ error }),
      )
      .then((end) => {
        this.#end = end;
        this.#onClientSeen();
        this.#copy.resolve("error" in end ? end : { body: this.#kept && joined(this.#kept) });
        this.#notify();
      });
    return this.#copy.promise.then((copy) => ("error" in copy ? Promise.reject(copy.error) : copy.body));
  }

  async #pump(): Promise<void> {
    for (let next = await this.#source.read(); !next.done; next = await this.#source.read()) {
      const chunk = bytesOf(next.value);
      // Empty chunks count too, or a source of nothing else would fill the memory.
      this.#bytes += chunk.length || 1;
      if (this.#bytes > MOST_VALUE_BYTES) this.#kept = undefined;
      this.#kept?.push(chunk);
      if (!this.#hasClientLeft) this.#unsent.push(chunk);
      this.#awaitClient();
      this.#notify();
      this.#stopIfUnwanted();
      // With no copy to make, the client sets the pace.
      while (!this.#kept && this.#unsent.length > 0 && !this.#looksComplete) await this.#change.promise;
    }
  }

  /** A client that was told the length takes the last byte for the end, so that byte waits as the end does. */
  get #looksComplete(): boolean {
    return this.#bytes === this.#declaredBytes;
  }

  async #send(
    client: ReadableStreamDefaultController<Uint8Array>,
    recorded: Promise<unknown>,
  ): Promise<void> {
    this.#onClientSeen();
    while (!this.#end && (this.#unsent.length === 0 || this.#looksComplete)) await this.#change.promise;
    if (this.#end) await recorded;
    if (this.#hasClientLeft) return;
    this.#onClientSeen();
    this.#awaitClient();
    const chunks = this.#unsent.splice(0);
    this.#notify();
    if (chunks.length > 0) client.enqueue(joined(chunks));
    else if (this.#end && "error" in this.#end) client.error(this.#end.error);
    else client.close();
  }

  #onClientSeen(): void {
    this.#cancelTimer?.();
    this.#cancelTimer = undefined;
  }

  #onClientLeft(): void {
    this.#hasClientLeft = true;
    this.#unsent = [];
    this.#awaitClient();
    this.#notify();
    this.#stopIfUnwanted();
  }

  /** A client may also leave without a word, which shows only in that it takes no more. */
  #awaitClient(): void {
    if (this.#end || (this.#kept && !isOnWorkers())) return;
    this.#cancelTimer ??= backgroundTimer(WORKERS_PATIENCE_MS, () => this.#giveUpCopy());
  }

  #giveUpCopy(): void {
    this.#kept = undefined;
    this.#copy.resolve({});
    this.#stopIfUnwanted();
  }

  #stopIfUnwanted(): void {
    if (this.#end || !this.#hasClientLeft || (this.#kept && !this.#leaseSignal.aborted)) return;
    this.#kept = undefined;
    this.#source.cancel().catch(ignore);
  }

  #notify(): void {
    this.#change.resolve();
    this.#change = deferred();
  }
}
