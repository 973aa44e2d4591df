/**
 * A client's line to the process that runs the round. It carries Redis's commands too, at a fraction of the cost of
 * `fetch`. It keeps their order, so what was told before a command has arrived by the time that the command runs.
 */
import { Redis } from "@upstash/redis";
import type { RedisClient } from "../../src/index.js";
import type { CommandOutcome } from "../../src/redis/connection.js";
import { type ClientMessage, type Question, type Report, type RoundMessage, trueTime } from "./history.js";
import type { ClientOrder } from "./order.js";
import { outbox } from "./outbox.js";

const post = outbox<ClientMessage>((messages) => process.send?.(messages));
const awaited = new Map<number, (answer: Exclude<RoundMessage, "crowd">) => void>();
let questions = 0;
let roundTripMs = 0;

export const tell: (report: Report) => void = post;

/** A running median, which the requests that are held back on purpose hardly move. */
export const usualRoundTripMs = (): number => roundTripMs;

export function ask(question: Question): Promise<unknown> {
  const [id, askedAt] = [++questions, trueTime()];
  post({ type: "question", id, question });
  return new Promise((resolve, reject) =>
    awaited.set(id, ({ result, error }) => {
      roundTripMs += (0.2 + roundTripMs / 100) * Math.sign(trueTime() - askedAt - roundTripMs);
      if (error === undefined) resolve(result);
      else reject(new Error(error));
    }),
  );
}

export function connect(node: number, sendsSingly = false): RedisClient {
  const execMany = (commands: string[][]) =>
    ask({ type: "redis", node, commands }) as Promise<CommandOutcome[]>;
  async function exec(command: string[]): Promise<unknown> {
    const [{ result, error }] = (await execMany([command])) as [CommandOutcome];
    if (error !== undefined) throw new Error(String(error));
    return result;
  }
  return sendsSingly ? { exec } : { exec, execMany };
}

/** Real clients. Each request waits until what was told before it has arrived, as it would on the line. */
export function connectOverHttp(bridges: NonNullable<ClientOrder["bridges"]>): RedisClient[] {
  const { fetch } = globalThis;
  globalThis.fetch = (...request) => ask({ type: "flush" }).then(() => fetch(...request));
  return bridges.map((bridge) => new Redis(bridge));
}

export function listen(onCrowd: () => void): void {
  process.on("disconnect", () => process.exit());
  process.on("message", (messages: RoundMessage[]) => {
    for (const message of messages) {
      if (message === "crowd") {
        onCrowd();
      } else {
        awaited.get(message.id)?.(message);
        awaited.delete(message.id);
      }
    }
  });
}
