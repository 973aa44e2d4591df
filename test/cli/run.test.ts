import { spawnSync } from "node:child_process";
import { describe, expect, test } from "vitest";
import { cli, startCli } from "../support/cli.js";
import { unavailable } from "../support/faults.js";
import { hasSystemPrograms, setUp } from "../support/site.js";

const holdersOf = async (locks) => (await locks.inspect("a")).holders;

test("holds the lock, passes on input, arguments, token and status, and releases", async () => {
  const { site, locks } = await setUp();
  const script =
    "console.log(process.env.EDGELOCK_TOKEN, process.argv[1]); process.stdin.pipe(process.stdout); process.exitCode = 3";
  const run = startCli(site.env, "run", "a", "--", process.execPath, "-e", script, "--", "--help $x");
  await run.printed("\n");
  const [{ token }] = await holdersOf(locks);
  run.child.stdin.end("input");
  expect(await run.ended).toEqual({ status: 3, stdout: `${token} --help $x\ninput`, stderr: "" });
  expect(await holdersOf(locks)).toEqual([]);
});

test("says who has a busy lock, and runs nothing", async () => {
  const { site, locks } = await setUp();
  await locks.acquire("a", { label: "deploy 7" });
  const result = await cli(site.env, "run", "a", "--wait", "0", "--", process.execPath, "-v");
  expect(result).toEqual({ status: 75, stdout: "", stderr: expect.stringContaining("deploy 7") });
});

test.for([
  ["./no-such-program", 127],
  ["./LICENSE", 126],
  ["./LICENSE/x", 126],
])("frees the lock when %s cannot start", async ([program, status]) => {
  const { site, locks } = await setUp();
  expect(await cli(site.env, "run", "a", "--", program)).toMatchObject({
    status,
    stderr: expect.stringContaining(program),
  });
  expect(await holdersOf(locks)).toEqual([]);
});

test("leaves the queue when it is interrupted there", async () => {
  const { site, locks } = await setUp();
  await locks.acquire("a");
  const run = startCli(site.env, "run", "a", "--", process.execPath, "-v");
  await expect.poll(() => locks.inspect("a")).toMatchObject({ waiters: 1 });
  run.child.kill("SIGINT");
  expect(await run.ended).toMatchObject({ status: 130, stdout: "" });
  expect((await locks.inspect("a")).waiters).toBe(0);
});

describe.runIf(hasSystemPrograms)("with a shell", () => {
  // It and its child outlast the test's own time limit, and both ignore SIGTERM.
  const STUBBORN = `(trap '' TERM; echo ready; sleep 90) & trap 'echo term' TERM; wait; wait`;

  const stateOf = (pid) => spawnSync("ps", ["-o", "stat=", "-p", pid.trim()], { encoding: "utf8" }).stdout;

  async function running(script, ...options) {
    const { site, locks } = await setUp();
    const run = startCli(site.env, "run", "a", ...options, "--", "sh", "-c", script);
    await run.printed("ready");
    return { site, locks, run };
  }

  test("renews, past the SDK's default maxHold", async () => {
    const { site, run } = await running("echo ready; cat", "--ttl", "4s");
    await expect.poll(() => site.count("extend")).toBeGreaterThan(4);
    expect(site.commands[site.requests.indexOf("extend")].map(String)).toContain(String(24 * 3_600_000));
    run.child.stdin.end();
    expect((await run.ended).status).toBe(0);
  });

  test("holds the lock for children that outlive the command", async () => {
    const { locks, run } = await running("exec 3<&0; cat <&3 & echo ready");
    await expect.poll(() => run.output.stderr).toContain("left running");
    expect(await holdersOf(locks)).toHaveLength(1);
    run.child.stdin.end();
    expect((await run.ended).status).toBe(0);
  });

  test("passes on one SIGINT for a terminal's Ctrl+C and npm's copy of it", async () => {
    const { run } = await running("trap 'echo int' INT; echo ready; until read line; do :; done");
    process.kill(-run.child.pid, "SIGINT");
    await run.printed("int");
    run.child.kill("SIGINT");
    run.child.kill("SIGTSTP");
    await expect.poll(() => run.output.stderr).toContain("suspended");
    run.child.stdin.end("\n");
    expect(await run.ended).toMatchObject({ status: 0, stdout: "ready\nint\n" });
  });

  test("ends background jobs too after Ctrl+C, and releases", async () => {
    const { locks, run } = await running("(echo ready; exec sleep 90) & wait");
    run.child.kill("SIGINT");
    expect((await run.ended).status).toBe(130);
    expect(await holdersOf(locks)).toEqual([]);
  });

  test("kills a command that ignores SIGTERM once its lock is forced", async () => {
    const { locks, run } = await running(STUBBORN, "--ttl", "6s");
    await locks.forceRelease("a", { token: (await holdersOf(locks))[0].token });
    expect(await run.ended).toEqual({
      status: 76,
      stdout: "ready\nterm\n",
      stderr: expect.stringContaining("force-released"),
    });
  });

  test("begins to stop the command while the lock is still its own, when Redis is away", async () => {
    const { site, locks, run } = await running(STUBBORN, "--ttl", "6s");
    site.harm("extend", unavailable, 999);
    await run.printed("term");
    expect(await holdersOf(locks)).toHaveLength(1);
    expect((await run.ended).status).toBe(76);
  });

  test("stops the command at --max-hold", async () => {
    const { run } = await running(STUBBORN, "--max-hold", "3s");
    expect(await run.ended).toMatchObject({ status: 76, stderr: expect.stringContaining("--max-hold") });
  });

  test("stops the command when it is itself killed", async () => {
    const { run } = await running(STUBBORN, "--ttl", "6s");
    run.child.kill("SIGKILL");
    expect((await run.ended).stdout).toBe("ready\nterm\n");
  });

  test("kills the command when it is itself frozen", async () => {
    const { locks, run } = await running("echo $$ >&2; echo ready; exec sleep 90", "--ttl", "3s");
    run.child.kill("SIGSTOP");
    await expect.poll(() => run.output.stderr).toMatch(/^\d+\n$/);
    await locks.acquire("a");
    await expect.poll(() => stateOf(run.output.stderr)).toBe("");
    run.child.kill("SIGCONT");
    expect(await run.ended).toMatchObject({ status: 76, stdout: "ready\n" });
  });

  test("kills the command if its watchdog is killed, and releases", async () => {
    const { locks, run } = await running("echo $PPID ready; exec sleep 90");
    await expect.poll(() => stateOf(run.output.stdout.split(" ")[0])).toMatch(/^S/);
    process.kill(Number.parseInt(run.output.stdout, 10), "SIGKILL");
    expect((await run.ended).status).toBe(137);
    expect(await holdersOf(locks)).toEqual([]);
  });
});
