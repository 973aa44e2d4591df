import { spawn } from "node:child_process";
import { once } from "node:events";
import { expect, onTestFinished } from "vitest";

/** Starts the built command line with only the variables given, so that it reaches only a test's database. */
export function startCli(env, ...args) {
  const child = spawn(process.execPath, ["dist/src/cli/main.js", ...args.map(String)], {
    env: { PATH: process.env.PATH, ...env },
    detached: true,
  });
  onTestFinished(() => void child.kill("SIGKILL"));
  const output = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"]) {
    child[name].setEncoding("utf8").on("data", (text) => {
      output[name] += text;
    });
  }
  return {
    child,
    output,
    /** Resolves only once every process that shares its output has ended. */
    ended: once(child, "close").then(([status]) => ({ status, ...output })),
    printed: (text) => expect.poll(() => output.stdout).toContain(text),
  };
}

export const cli = (env, ...args) => startCli(env, ...args).ended;

export const cliJson = async (env, ...args) => JSON.parse((await cli(env, "--json", ...args)).stdout);
