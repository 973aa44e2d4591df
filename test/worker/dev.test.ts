import { execFile, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { promisify } from "node:util";
import { expect, onTestFinished, test } from "vitest";
import { holdersOf } from "../support/helpers.js";
import { hasSystemPrograms, startSite } from "../support/site.js";

const UNSET = { API_KEY: "", ADMIN_KEY: "", UPSTASH_REDIS_REST_URL: "", UPSTASH_REDIS_REST_TOKEN: "" };

function startDev(settings, ...args) {
  const env = { ...process.env, ...UNSET, PORT: "0", ...settings };
  // In a process group of its own, so that the test can see all that it starts.
  const child = spawn("npm", ["run", "--silent", "dev", ...args], { env, detached: true });
  const dev = { child, output: "" };
  for (const stream of [child.stdout, child.stderr]) {
    stream.on("data", (chunk) => {
      dev.output += chunk;
    });
  }
  const processes = () =>
    execFileSync("ps", ["-A", "-o", "pgid=,stat=,comm="], { encoding: "utf8" })
      .split("\n")
      .filter((line) => new RegExp(`^ *${child.pid} +[^Z ]`).test(line));
  onTestFinished(() => processes().length > 0 && process.kill(-child.pid, "SIGKILL"));

  async function runPrintedCurl() {
    await expect.poll(() => dev.output, { timeout: 50_000 }).toContain("Ctrl+C");
    const { stdout } = await promisify(execFile)("sh", ["-c", dev.output.match(/curl .*/)[0]], { env });
    return JSON.parse(stdout);
  }
  return Object.assign(dev, { processes, runPrintedCurl });
}

test.runIf(hasSystemPrograms)(
  "prints a curl line that works, and leaves no process after Ctrl+C",
  async () => {
    const dev = startDev();
    expect(await dev.runPrintedCurl()).toHaveProperty("lease");
    expect(dev.output).not.toContain("WARNING");
    expect(dev.processes().join()).toContain("workerd");
    process.kill(-dev.child.pid, "SIGINT");
    await expect.poll(dev.processes).toEqual([]);
  },
);

test.runIf(hasSystemPrograms)(
  "takes its keys and database from the environment, and leaves no process when npm is ended",
  async () => {
    const site = await startSite();
    const dev = startDev({ ...site.env, API_KEY: "kept#private" });
    const { token } = await dev.runPrintedCurl();
    expect(await holdersOf(site.locks(), "stock:42")).toMatchObject([{ token }]);
    expect(dev.output).not.toContain("private");
    dev.child.kill("SIGTERM");
    await expect.poll(dev.processes).toEqual([]);
  },
);

test.runIf(hasSystemPrograms)("says so when its port is taken", async () => {
  const dev = startDev({ PORT: new URL((await startSite()).url).port });
  expect((await once(dev.child, "close"))[0]).toBe(1);
  expect(dev.output).toContain("Set PORT");
});

test.runIf(hasSystemPrograms)("--sample makes traffic, and none on the environment's database", async () => {
  const site = await startSite();
  const dev = startDev({ ...site.env, API_KEY: "key" }, "--", "--sample");
  expect(await dev.runPrintedCurl()).toHaveProperty("lease");
  const response = await fetch(`${dev.output.match(/http:[^,]+/)[0]}/v1/locks/inspect`, {
    method: "POST",
    headers: { authorization: "Bearer key", "content-type": "application/json" },
    body: JSON.stringify({ name: "stock:42" }),
  });
  expect((await response.json()).holders).toMatchObject([{ label: "checkout order-1187" }]);
  expect(site.requests).toEqual([]);
});
