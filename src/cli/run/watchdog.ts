/**
 * A process of its own, so that a command cannot outlive its lease even if `edgelock run` is killed or frozen.
 * It starts the command itself, and so there is no moment at which one runs that it does not know of.
 */
import { spawn } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";
import { ignore } from "../../util/time.js";
import { isGroupAlive, machineMs, signalGroup, statusAfter } from "./group.js";

export interface Instruction {
  /** When to kill the command, by `machineMs`. */
  deadline: number;
  graceMs: number;
  start?: { program: string[]; env: NodeJS.ProcessEnv };
}

export interface News {
  group?: number | undefined;
  status?: number;
  /** Why the command could not start. */
  errorCode?: string | undefined;
}

let group: number | undefined;
let latest: Instruction;
let timer: NodeJS.Timeout | undefined;

const send = (news: News): unknown => process.send?.(news, ignore);
const sendError = (error: unknown): unknown => send({ errorCode: (error as NodeJS.ErrnoException).code });

function start([program = "", ...args]: string[], env: NodeJS.ProcessEnv): void {
  try {
    group = spawn(program, args, { stdio: "inherit", detached: true, env })
      .on("error", sendError)
      .on("spawn", () => send({ group }))
      .on("exit", (code, signal) => send({ status: signal ? statusAfter(signal) : Number(code) })).pid;
  } catch (error) {
    sendError(error);
  }
}

process.on("message", (instruction: Instruction) => {
  if (!process.connected) return;
  latest = instruction;
  clearTimeout(timer);
  timer = setTimeout(
    () => group && signalGroup(group, "SIGKILL"),
    Math.max(1, instruction.deadline - machineMs()),
  );
  if (!instruction.start) return;
  if (machineMs() < instruction.deadline) start(instruction.start.program, instruction.start.env);
  else send({ errorCode: "ETIMEDOUT" });
});

// Nobody renews the lease any more.
process.on("disconnect", async () => {
  clearTimeout(timer);
  if (!group || !signalGroup(group, "SIGTERM")) return;
  const killAt = Math.min(latest.deadline, machineMs() + latest.graceMs);
  while (machineMs() < killAt && isGroupAlive(group)) await sleep(20);
  signalGroup(group, "SIGKILL");
});
