import { LeaseLostError } from "../core/errors.js";
import { isOnWorkers, WORKERS_PATIENCE_MS } from "../core/platform.js";
import { SPACES } from "../core/spaces.js";
import { MOST_READ_AHEAD_BYTES } from "../util/bodies.js";
import { backgroundTimer, ignore } from "../util/time.js";
import type { CoveredWork, Failure } from "./covered-work.js";
import { outcomeOf } from "./ending.js";
import { Output } from "./output.js";

/** A chunk that is neither bytes nor text has no known size, so it fills the buffer by itself. */
function sizeOf(chunk: unknown): number {
  if (typeof chunk === "string") return chunk.length || 1;
  return ArrayBuffer.isView(chunk) ? chunk.byteLength || 1 : MOST_READ_AHEAD_BYTES;
}

type Sized = [chunk: unknown, bytes: number];

/** Passes a stream on, and keeps the lease until it ends. It reads ahead, so a short one ends even if nobody reads. */
export class CoveredStream implements UnderlyingDefaultSource {
  readonly #covered: CoveredWork;
  readonly #source: ReadableStreamDefaultReader;
  readonly #output: Output;
  /** Two stacks make the queue, since `shift` is slow on a long list. */
  #incoming: Sized[] = [];
  #outgoing: Sized[] = [];
  #bytes = 0;
  #isReading = false;
  #isWanted = false;
  #waiting: ReadableStreamDefaultController | undefined;
  /** What the reader gets after the last chunk. */
  #end: Failure | "done" | undefined;
  #cancelTimer: () => void = ignore;

  constructor(source: ReadableStream, covered: CoveredWork) {
    this.#covered = covered;
    this.#source = source.getReader();
    this.#output = new Output(covered, (error) => this.#cut(error));
    // A lock whose invocation is ended merely runs out, but a guard would be left without its record.
    if (isOnWorkers() && covered.active.hold.space !== SPACES.lock) {
      this.#cancelTimer = backgroundTimer(WORKERS_PATIENCE_MS, () => this.#cut(new LeaseLostError("lapsed")));
    }
    this.#readAhead();
  }

  pull(reader: ReadableStreamDefaultController): void {
    if (!this.#isWanted) this.#cancelTimer();
    this.#isWanted = true;
    this.#waiting = reader;
    this.#deliver();
    this.#readAhead();
  }

  async cancel(reason: unknown): Promise<void> {
    this.#waiting = undefined;
    // An enclosing call that has lost its lease is no reader that has had enough.
    await this.#stopSource(reason, reason instanceof LeaseLostError ? { error: reason } : undefined, true);
  }

  /** The request behind a stream that its reader ignores has still been made, so that is no failure. */
  #cut(error: unknown): void {
    const failure = this.#isWanted && !this.#output.isNeglected ? { error } : undefined;
    this.#end ??= { error };
    this.#stopSource(failure?.error, failure, false);
    this.#deliver();
  }

  #stopSource(reason: unknown, failure: Failure | undefined, awaitsCleanUp: boolean): Promise<unknown> {
    this.#cancelTimer();
    const cleanUp = this.#covered.enter(() => this.#source.cancel(reason)).catch(ignore);
    const wasClosing = this.#output.isClosing;
    const closed = this.#output.close(failure, awaitsCleanUp ? cleanUp : undefined);
    if (!wasClosing) this.#covered.cancel();
    return closed;
  }

  #readAhead(): void {
    if (this.#isReading || this.#end) return;
    this.#output.setBusy(this.#bytes < MOST_READ_AHEAD_BYTES);
    if (this.#bytes < MOST_READ_AHEAD_BYTES) this.#covered.enter(() => this.#fill());
  }

  async #fill(): Promise<void> {
    this.#isReading = true;
    try {
      while (this.#bytes < MOST_READ_AHEAD_BYTES) {
        const { done, value } = await this.#source.read();
        if (this.#end) return;
        if (done) return await this.#finish();
        const bytes = sizeOf(value);
        this.#incoming.push([value, bytes]);
        this.#bytes += bytes;
        this.#deliver();
      }
      this.#isReading = false;
      this.#output.setBusy(false);
    } catch (error) {
      await this.#output.close({ error });
      this.#endWith({ error });
    }
  }

  /** The reader sees the end only once the lock is released, so that it can take the lock at once. */
  async #finish(): Promise<void> {
    outcomeOf({ status: "fulfilled", value: undefined }, await this.#output.close());
    this.#endWith("done");
  }

  #endWith(end: Failure | "done"): void {
    this.#cancelTimer();
    this.#end ??= end;
    this.#deliver();
  }

  #deliver(): void {
    const reader = this.#waiting;
    if (!reader || (this.#bytes === 0 && !this.#end)) return;
    this.#waiting = undefined;
    if (this.#bytes > 0) reader.enqueue(this.#takeChunk());
    else if (this.#end === "done") reader.close();
    else reader.error(this.#end?.error);
  }

  #takeChunk(): unknown {
    if (this.#outgoing.length === 0)
      [this.#outgoing, this.#incoming] = [this.#incoming.reverse(), this.#outgoing];
    const [chunk, bytes] = this.#outgoing.pop() as Sized;
    this.#bytes -= bytes;
    return chunk;
  }
}
