import { execFile } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { promisify } from "node:util";
import { expect, onTestFinished, test } from "vitest";
import { failure } from "../support/helpers.js";
import { hasSystemPrograms, setUp } from "../support/site.js";

/** A project that has edgelock's command, and a migration that logs its start and end. */
function newProject() {
  const project = mkdtempSync(join(tmpdir(), "edgelock-migration-"));
  onTestFinished(() => rmSync(project, { recursive: true }));
  const migrate = "echo start >> log && sleep 0.3 && echo end >> log";
  writeFileSync(join(project, "package.json"), JSON.stringify({ scripts: { migrate } }));
  mkdirSync(join(project, "node_modules/.bin"), { recursive: true });
  const command = `#!/bin/sh\nexec "${process.execPath}" "${resolve("dist/src/cli/main.js")}" "$@"`;
  writeFileSync(join(project, "node_modules/.bin/edgelock"), command, { mode: 0o755 });
  return project;
}

test.runIf(hasSystemPrograms)(
  "two deploys migrate in turn, and one that cannot get the lock runs nothing",
  async () => {
    const { site, locks } = await setUp();
    const cwd = newProject();
    const env = { ...site.env, PATH: process.env.PATH, npm_config_update_notifier: "false" };
    const deploy = (more) =>
      promisify(execFile)("sh", [resolve("examples/shell/migrate.sh")], { cwd, env: { ...env, ...more } });

    await Promise.all([deploy(), deploy()]);
    await locks.acquire("migrations");
    expect(await failure(deploy({ WAIT: "0" }))).toMatchObject({
      code: 75,
      stderr: expect.stringContaining("Nothing was run"),
    });
    expect(readFileSync(join(cwd, "log"), "utf8")).toBe("start\nend\nstart\nend\n");
  },
);
