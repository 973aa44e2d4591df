#!/usr/bin/env node
import { createRequire } from "node:module";
import { readArguments } from "./arguments.js";
import { COMMANDS } from "./commands.js";
import { EXIT, Failure, report } from "./failure.js";
import { helpFor, overview } from "./help.js";
import { closeConnections } from "./tcp.js";

async function main(args: string[]): Promise<number> {
  const { command, input } = readArguments(args, COMMANDS);
  if (input.options.version) console.log(createRequire(import.meta.url)("../../../package.json").version);
  else if (input.options.help) console.log(command ? helpFor(command) : overview(COMMANDS));
  else if (command) return (await command.load())(input);
  else throw new Failure(EXIT.usage, "Name a command. `edgelock --help` lists them.");
  return EXIT.ok;
}

const args = process.argv.slice(2);
// `--json` is read before the other options are parsed, since an error in parsing them is printed as JSON too.
const wantsJson = args.find((arg) => arg === "--json" || arg === "--") === "--json";
process.exitCode = await main(args).catch((error) => report(error, wantsJson));
await closeConnections();
