import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const COMMIT = "9e83e1f52bb0150b075df8a1a14b07c373b95752";
const ROOT = fileURLToPath(new URL("..", import.meta.url));

function extractSource(directory: string): void {
  const git = (...args: string[]): Buffer => execFileSync("git", args, { cwd: ROOT, stdio: "pipe" });
  try {
    git("cat-file", "-e", COMMIT);
  } catch (cause) {
    throw new Error(
      `The previous release is built from commit ${COMMIT}, which git cannot find here. ` +
        "Use a clone with full history (in a shallow one: git fetch --unshallow).",
      { cause },
    );
  }
  mkdirSync(directory, { recursive: true });
  git("archive", "--output", join(directory, "source.tar"), COMMIT);
  execFileSync("tar", ["-xf", "source.tar"], { cwd: directory });
}

/**
 * Builds the previous release from git, unless it is cached, and returns the package's directory. Its entry
 * points are under `dist/`. It sits inside `node_modules`, so it imports the dependencies installed there.
 */
export function buildPreviousRelease(): string {
  const built = join(ROOT, "node_modules/.cache", `edgelock-${COMMIT}`);
  if (existsSync(built)) return built;

  // The build gets its final name last, so an interrupted one is never taken for the cache.
  const draft = `${built}-${process.pid}`;
  try {
    extractSource(draft);
    const tsc = join(ROOT, "node_modules/typescript/bin/tsc");
    execFileSync(process.execPath, [tsc, "-p", "tsconfig.build.json"], { cwd: draft, stdio: "inherit" });
    if (!existsSync(built)) renameSync(draft, built);
  } finally {
    rmSync(draft, { recursive: true, force: true });
  }
  return built;
}
