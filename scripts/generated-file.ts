import { existsSync, readFileSync, writeFileSync } from "node:fs";

/** Writes a generated module or, under `--check`, fails if the committed one differs. */
export function writeGenerated(path: string, origin: string, statements: string[]): void {
  const fresh = `${[`// Generated from ${origin} by \`npm run generate\`. Do not edit.`, ...statements].join("\n\n")}\n`;
  if (!process.argv.includes("--check")) {
    writeFileSync(path, fresh);
  } else if (!existsSync(path) || readFileSync(path, "utf8") !== fresh) {
    console.error(`${path} is stale: run \`npm run generate\`.`);
    process.exitCode = 1;
  }
}
