import { spawn } from "node:child_process";
import { fileURLToPath } from "node:url";
import { LeaseLostError } from "../../core/errors.js";
import type { Lease } from "../../lease/types.js";
import { deferred, ignore } from "../../util/time.js";
import { EXIT, Failure } from "../failure.js";
import { isGroupAlive, machineMs, signalGroup, statusAfter } from "./group.js";
import type { Instruction, News } from "./watchdog.js";

const WATCHDOG = fileURLToPath(new URL("watchdog.js", import.meta.url));

function failureToStart(program: string | undefined, code = "its watchdog failed"): Error {
  if (code === "ETIMEDOUT") return new LeaseLostError("lapsed");
  return code === "ENOENT"
    ? new Failure(EXIT.notFound, `${program}: command not found.`)
    : new Failure(EXIT.notExecutable, `${program} cannot be run (${code}).`);
}

/**
 * A command and its children. They get a session of their own, so that one signal reaches them all, and a
 * terminal's Ctrl+C reaches them only through this process.
 */
export class Job {
  /** The command's exit status, once it has one. Its children may still be running. */
  status: number | undefined;
  #group: number | undefined;
  readonly #firstNews = deferred<News>();
  readonly #watchdog = spawn(process.execPath, [WATCHDOG], {
    stdio: ["inherit", "inherit", "inherit", "ipc"],
    detached: true,
    env: { ...process.env, NODE_OPTIONS: "" },
  });

  constructor() {
    this.#watchdog.on("message", (news: News) => {
      this.#group ??= news.group;
      this.status ??= news.status;
      this.#firstNews.resolve(news);
    });
    // Without the watchdog, the command could outlive the lease, and nobody would learn its status.
    for (const event of ["error", "exit"]) {
      this.#watchdog.on(event, () => {
        if (this.isRunning) this.signal("SIGKILL");
        this.status ??= statusAfter("SIGKILL");
        this.#firstNews.resolve({});
      });
    }
  }

  async start(program: string[], lease: Lease, graceMs: number): Promise<void> {
    const env = { ...process.env, EDGELOCK_TOKEN: String(lease.token) };
    this.allow(lease.remainingMs(), graceMs, { program, env });
    const { group, errorCode } = await this.#firstNews.promise;
    if (!group) throw failureToStart(program[0], errorCode);
  }

  get isRunning(): boolean {
    return this.#group !== undefined && (this.status === undefined || isGroupAlive(this.#group));
  }

  /** A signal that comes while the command is starting waits for it. */
  signal(signal: NodeJS.Signals): void {
    this.#firstNews.promise.then(({ group }) => group && signalGroup(group, signal));
  }

  /** Has the watchdog kill the command in `ms`, unless this is called again. */
  allow(ms: number, graceMs: number, start?: Instruction["start"]): void {
    this.#watchdog.send({ deadline: machineMs() + ms, graceMs, start } satisfies Instruction, ignore);
  }

  close(): void {
    if (this.isRunning) this.signal("SIGKILL");
    this.#watchdog.kill("SIGKILL");
  }
}
