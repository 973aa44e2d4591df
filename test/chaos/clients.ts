/** The client processes, and the pauses and kills that they suffer. */
import { type ChildProcess, fork } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { ignore } from "../../src/util/time.js";
import { buildPreviousRelease } from "../../tooling/previous-release.js";
import type { ClientMessage, Question, Report, RoundMessage } from "./history.js";
import type { ClientOrder } from "./order.js";
import { outbox } from "./outbox.js";

export interface Listener {
  onReport(report: Report): void;
  answer(question: Question): Promise<unknown>;
}

const THIS_RELEASE = [
  { clock: "true", library: "ioredis" },
  { clock: "ahead", library: "node-redis", sendsSingly: true },
  { clock: "behind", library: "ioredis", subrequests: 50 },
  { clock: "frozen", library: "node-redis" },
] as const;
/** It has no TCP client, so it then goes by the pipe. */
const PREVIOUS_RELEASE = {
  clock: "true",
  previousRelease: pathToFileURL(join(buildPreviousRelease(), "dist")).href,
} as const;

export class Clients {
  crashes = 0;
  readonly #program: string;
  readonly #orders: ClientOrder[];
  readonly #listener: Listener;
  readonly #children: ChildProcess[];
  #starts = 0;
  // A stopped process would not notice that this one has gone.
  readonly #killAll = (): void => {
    for (const child of this.#children) child.kill("SIGKILL");
  };

  /** A fault is planted in this release, so the previous release then stays away. */
  constructor(program: string, shared: Omit<ClientOrder, "clock">, listener: Listener) {
    const kinds = shared.plant ? THIS_RELEASE : [...THIS_RELEASE, PREVIOUS_RELEASE];
    this.#program = program;
    this.#orders = kinds.map((kind) => ({ ...shared, ...kind }));
    this.#listener = listener;
    this.#children = this.#orders.map((order) => this.#start(order));
    process.once("exit", this.#killAll);
  }

  /** `choice` is from 0 to 1. */
  async pause(choice: number, ms: number): Promise<void> {
    const child = this.#children[Math.floor(choice * this.#children.length)];
    child?.kill("SIGSTOP");
    await sleep(ms);
    child?.kill("SIGCONT");
  }

  kill(choice: number): void {
    const index = Math.floor(choice * this.#children.length);
    this.#children[index]?.kill("SIGKILL");
    this.#children[index] = this.#start(this.#orders[index] as ClientOrder);
  }

  crowd(): void {
    for (const child of this.#children) child.send(["crowd"] satisfies RoundMessage[], ignore);
  }

  async close(): Promise<void> {
    const running = this.#children.filter(
      ({ exitCode, signalCode }) => exitCode === null && signalCode === null,
    );
    process.off("exit", this.#killAll);
    this.#killAll();
    await Promise.all(running.map((child) => once(child, "exit")));
  }

  #start(order: ClientOrder): ChildProcess {
    const seed = order.seed * 10_000 + this.#starts++;
    const child = fork(this.#program, [JSON.stringify({ ...order, seed })], {
      execArgv: ["--min-semi-space-size=16"],
    });
    const post = outbox<RoundMessage>((messages) => child.send(messages, ignore));
    child.on("message", (messages: ClientMessage[]) => {
      for (const message of messages) {
        if (message.type !== "question") {
          this.#listener.onReport(message);
          continue;
        }
        const { id, question } = message;
        this.#listener.answer(question).then(
          (result) => post({ id, result }),
          (error) => post({ id, error: error.message }),
        );
      }
    });
    child.on("exit", (code) => code === null || this.crashes++);
    return child;
  }
}
