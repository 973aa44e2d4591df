import { WORKERS_PATIENCE_MS } from "../core/platform.js";
import { MOST_READ_AHEAD_BYTES } from "../util/bodies.js";
import { backgroundTimer, deferred, ignore } from "../util/time.js";
import type { Failure } from "./covered-work.js";

/** What the pump tells the code that owns it, which decides what that means for the lease. */
interface Owner {
  onCancel(reason: unknown): void | Promise<void>;
  /** Called when `isIdle` becomes true. */
  onIdle(): void;
  /** Says whether the source is being read, or is waiting for the reader to make room. */
  setBusy?(isBusy: boolean): void;
  /** A reader that was told the length takes the last byte for the end, so that byte waits as the end does. */
  declaredBytes?: number;
}

/** The queue is a chain of promises. A stream's own queue would drop its chunks when the source fails. */
type Item = { chunk: unknown; bytes: number; next: Promise<Item> } | { failure: Failure | undefined };

/** An empty chunk counts, or a source of nothing else would fill the memory. An object fills the queue by itself. */
export function sizeOf(chunk: unknown): number {
  if (typeof chunk === "string") return chunk.length || 1;
  return ArrayBuffer.isView(chunk) ? chunk.byteLength || 1 : MOST_READ_AHEAD_BYTES + 1;
}

/** Passes a stream on. It reads up to 1 MiB ahead of its reader, so a short stream ends even if nobody reads. */
export class Pump {
  readonly stream: ReadableStream;
  /** Whether the reader has ever asked for a chunk. */
  isWanted = false;
  /** Whether the reader has asked for nothing for 20 s. It may have left without cancelling. */
  isIdle = false;
  isCancelled = false;
  readonly #source: ReadableStreamDefaultReader;
  readonly #owner: Owner;
  #tail = deferred<Item>();
  #head = this.#tail.promise;
  #room = deferred<void>();
  #readBytes = 0;
  #sentBytes = 0;
  #hasEnded = false;
  #cancelTimer: (() => void) | undefined;

  constructor(source: ReadableStream, owner: Owner) {
    this.#source = source.getReader();
    this.#owner = owner;
    this.stream = new ReadableStream(
      { pull: (reader) => this.#send(reader), cancel: (reason) => this.#onCancel(reason) },
      { highWaterMark: 0 },
    );
    this.#watchReader();
  }

  /** Queues what `adopt` makes of each chunk, and settles as the source does. It does not end the stream. */
  async fill(adopt = (chunk: unknown): unknown => chunk): Promise<void> {
    for (;;) {
      const isFull = this.#readBytes - this.#sentBytes > MOST_READ_AHEAD_BYTES;
      this.#owner.setBusy?.(!isFull);
      if (isFull) {
        this.#room = deferred();
        await this.#room.promise;
      } else {
        const { done, value } = await this.#source.read();
        if (done) return;
        this.#push(adopt(value));
      }
    }
  }

  /** Gives the reader the outcome of `work` as the end of the stream, after the chunks that are queued. */
  endAfter(work: Promise<unknown>): void {
    work.then(ignore, (error): Failure => ({ error })).then((failure) => this.#end(failure));
  }

  /** Ends the stream now, and cancels the source. It resolves once the source has cleaned up. */
  stop(reason?: unknown, failure?: Failure): Promise<void> {
    this.#end(failure);
    return this.#source.cancel(reason).catch(ignore);
  }

  #end(failure: Failure | undefined): void {
    this.#hasEnded = true;
    this.#stopWatching();
    this.#tail.resolve({ failure });
  }

  #push(chunk: unknown): void {
    const last = this.#tail;
    const bytes = sizeOf(chunk);
    this.#tail = deferred();
    this.#readBytes += bytes;
    last.resolve({ chunk, bytes, next: this.#tail.promise });
  }

  async #send(reader: ReadableStreamDefaultController): Promise<void> {
    this.isWanted = true;
    this.#stopWatching();
    const item = await this.#head;
    this.#watchReader();
    if ("chunk" in item) {
      this.#head = item.next;
      this.#sentBytes += item.bytes;
      this.#room.resolve();
      if (this.#sentBytes === this.#owner.declaredBytes) await item.next;
    }
    if (this.isCancelled) return;
    if ("chunk" in item) reader.enqueue(item.chunk);
    else if (item.failure) reader.error(item.failure.error);
    else reader.close();
  }

  #onCancel(reason: unknown): void | Promise<void> {
    this.isCancelled = true;
    this.#watchReader();
    return this.#owner.onCancel(reason);
  }

  #watchReader(): void {
    if (this.#hasEnded) return;
    this.#cancelTimer ??= backgroundTimer(WORKERS_PATIENCE_MS, () => {
      this.isIdle = true;
      this.#owner.onIdle();
    });
  }

  #stopWatching(): void {
    this.#cancelTimer?.();
    this.#cancelTimer = undefined;
    this.isIdle = false;
  }
}
