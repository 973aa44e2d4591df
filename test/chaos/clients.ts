/** The client processes, and the pauses and kills that they suffer. */
import { type ChildProcess, fork } from "node:child_process";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { ignore } from "../../src/util/time.js";
import { type ClientMessage, type ClientOrder, type StoreReply, TTL_MS } from "./history.js";

const CLOCKS = ["true", "ahead", "behind", "frozen"] as const;

type OnMessage = (message: ClientMessage) => StoreReply | undefined;

export class Clients {
  pauses = 0;
  kills = 0;
  crashes = 0;
  readonly #order: Omit<ClientOrder, "clock">;
  readonly #onMessage: OnMessage;
  readonly #children: ChildProcess[];
  // A stopped process would not notice that this one has gone.
  readonly #killAll = (): void => {
    for (const child of this.#children) child.kill("SIGKILL");
  };

  constructor(order: Omit<ClientOrder, "clock">, onMessage: OnMessage) {
    this.#order = order;
    this.#onMessage = onMessage;
    this.#children = CLOCKS.map((_, index) => this.#start(index));
    process.once("exit", this.#killAll);
  }

  /** Mostly a pause that outlasts a lease, and otherwise a kill. */
  async harmOne(random: () => number): Promise<void> {
    const index = Math.floor(random() * CLOCKS.length);
    const child = this.#children[index] as ChildProcess;
    if (random() < 0.25) {
      this.kills++;
      child.kill("SIGKILL");
      this.#children[index] = this.#start(index);
    } else {
      this.pauses++;
      child.kill("SIGSTOP");
      await sleep(TTL_MS * (1 + random()));
      child.kill("SIGCONT");
    }
  }

  async close(): Promise<void> {
    const running = this.#children.filter(
      ({ exitCode, signalCode }) => exitCode === null && signalCode === null,
    );
    process.off("exit", this.#killAll);
    this.#killAll();
    await Promise.all(running.map((child) => once(child, "exit")));
  }

  #start(index: number): ChildProcess {
    const seed = this.#order.seed * 10_000 + this.kills * CLOCKS.length + index;
    const order = JSON.stringify({ ...this.#order, seed, clock: CLOCKS[index] });
    const child = fork(new URL("client.ts", import.meta.url), [order], { execArgv: ["--import", "tsx"] });
    child.on("message", (message: ClientMessage) => {
      const reply = this.#onMessage(message);
      if (reply) child.send(reply, ignore);
    });
    child.on("exit", (code) => code === null || this.crashes++);
    return child;
  }
}
