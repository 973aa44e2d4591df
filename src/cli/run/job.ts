import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { constants } from "node:os";
import { fileURLToPath } from "node:url";
import type { Lease } from "../../lease/types.js";
import { ignore } from "../../util/time.js";
import { EXIT, Failure } from "../failure.js";
import { isGroupAlive, machineMs, signalGroup } from "./group.js";

const WATCHDOG = fileURLToPath(new URL("watchdog.js", import.meta.url));

export const statusAfter = (signal: NodeJS.Signals): number => 128 + constants.signals[signal];

/**
 * A command and its children. They get a session of their own, so that one signal reaches them all, and a
 * terminal's Ctrl+C reaches them only through this process.
 */
export class Job {
  readonly #watchdog: ChildProcess;
  #command: ChildProcess | undefined;

  /** The watchdog comes first, so that it is there to be told as soon as the command exists. */
  constructor() {
    this.#watchdog = spawn(process.execPath, [WATCHDOG], {
      stdio: ["pipe", "ignore", "ignore"],
      detached: true,
      env: { ...process.env, NODE_OPTIONS: "" },
    });
    this.#watchdog.on("error", ignore).stdin?.on("error", ignore);
    if (!this.#watchdog.pid) throw new Error("The watchdog could not start, so the command was not run.");
  }

  async start([program = "", ...args]: string[], lease: Lease, graceMs: number): Promise<void> {
    try {
      const env = { ...process.env, EDGELOCK_TOKEN: String(lease.token) };
      this.#command = spawn(program, args, { stdio: "inherit", detached: true, env });
      this.allow(lease.remainingMs(), graceMs);
      await once(this.#command, "spawn");
    } catch (error) {
      const { code } = error as NodeJS.ErrnoException;
      throw code === "ENOENT"
        ? new Failure(EXIT.notFound, `${program}: command not found.`)
        : new Failure(EXIT.notExecutable, `${program} cannot be run (${code}).`);
    }
  }

  /** The command's exit status, once it has one. Its children may still be running. */
  get status(): number | undefined {
    const { exitCode, signalCode } = this.#command ?? {};
    return signalCode ? statusAfter(signalCode) : (exitCode ?? undefined);
  }

  get isRunning(): boolean {
    const pid = this.#command?.pid;
    return pid !== undefined && (this.status === undefined || isGroupAlive(pid));
  }

  signal(signal: NodeJS.Signals): void {
    if (this.#command?.pid) signalGroup(this.#command.pid, signal);
  }

  /** Has the watchdog kill it in `ms`, unless this is called again. */
  allow(ms: number, graceMs: number): void {
    const pid = this.#command?.pid;
    if (pid) this.#watchdog.stdin?.write(`${pid} ${machineMs() + ms} ${graceMs}\n`);
  }

  close(): void {
    if (this.isRunning) this.signal("SIGKILL");
    this.#watchdog.kill("SIGKILL");
  }
}
