/** New projects outside the checkout, which are removed when the check ends. */
import { execFileSync } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { pathToFileURL } from "node:url";

const scratch = mkdtempSync(join(tmpdir(), "edgelock-package-"));
process.on("exit", () => rmSync(scratch, { recursive: true, force: true }));

export const run = (cwd: string, command: string, ...args: string[]): string =>
  execFileSync(command, args, { cwd, encoding: "utf8", stdio: ["ignore", "pipe", "inherit"] }).trim();

export const pack = (): string =>
  join(scratch, run(".", "npm", "pack", "--silent", "--pack-destination", scratch));

export function install(project: string, ...packages: string[]): void {
  run(project, "npm", "install", "--loglevel=error", "--no-audit", ...packages);
}

export function projectWith(name: string, ...packages: string[]): string {
  const project = join(scratch, name);
  mkdirSync(project);
  writeFileSync(join(project, "package.json"), '{ "type": "module" }');
  install(project, ...packages);
  return project;
}

/** The working tree as a repository of its own, so that uncommitted changes are checked too. */
export function repository(): string {
  const copy = join(scratch, "repository");
  const filter = (path: string): boolean =>
    !["node_modules", "dist", ".next", ".git"].includes(basename(path));
  cpSync(".", copy, { recursive: true, filter });
  run(copy, "git", "init", "--quiet");
  run(copy, "git", "add", "--all");
  const author = ["-c", "user.name=ci", "-c", "user.email=ci@example.com"];
  run(copy, "git", ...author, "commit", "--quiet", "--message=copy");
  return `git+${pathToFileURL(copy)}`;
}
