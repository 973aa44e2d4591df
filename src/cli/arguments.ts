import { parseArgs } from "node:util";
import { EXIT, Failure } from "./failure.js";

const TEXT = { type: "string" } as const;
const FLAG = { type: "boolean" } as const;

const OPTIONS = {
  help: { ...FLAG, short: "h" },
  version: FLAG,
  json: FLAG,
  sample: FLAG,
  prefix: TEXT,
  port: TEXT,
  token: TEXT,
  kind: TEXT,
  name: TEXT,
  scope: TEXT,
  cursor: TEXT,
  wait: TEXT,
  ttl: TEXT,
  "max-hold": TEXT,
  label: TEXT,
} as const;

export type Options = {
  [Name in keyof typeof OPTIONS]?: (typeof OPTIONS)[Name] extends typeof TEXT ? string : boolean;
};

export interface Input {
  /** The name or key that the command is about, or "". */
  subject: string;
  options: Options;
  /** For `run`: all that follows `--`. */
  program: string[];
}

export interface Command {
  name: string;
  /** What follows the command's name, as help shows it. `<this>` is required, and `[this]` is not. */
  operands: string;
  summary: string;
  options: { [Name in keyof Options]?: string };
  /** Loads the function that runs the command and gives the exit status. */
  load(): Promise<(input: Input) => Promise<number>>;
}

export const COMMON_OPTIONS: Command["options"] = {
  prefix: "The start of every key. Default: $EDGELOCK_PREFIX, or edgelock",
  json: "Print JSON",
  help: "Show a command's options",
  version: "Show the version",
};

export const usageOf = ({ name, operands }: Command): string => `${name} ${operands}`.trim();

const misuse = (problem: string): Failure => new Failure(EXIT.usage, problem);

function parse(args: string[]) {
  try {
    return parseArgs({ args, options: OPTIONS, allowPositionals: true, tokens: true });
  } catch (error) {
    throw misuse((error as Error).message.replaceAll("\n", " "));
  }
}

function assertFits(command: Command, operands: string[], { options, program }: Input): void {
  const known = Object.keys({ ...command.options, ...COMMON_OPTIONS });
  const stray = Object.keys(options).find((option) => !known.includes(option));
  if (stray) throw misuse(`${command.name} has no --${stray}. Its options are --${known.join(", --")}.`);
  const [least, most] = [command.operands.startsWith("<") ? 1 : 0, command.operands ? 1 : 0];
  if (operands.length < least || operands.length > most || (command.name === "run" && !program[0])) {
    throw misuse(`Usage: edgelock ${usageOf(command)}`);
  }
}

export function readArguments(args: string[], commands: Command[]): { command?: Command; input: Input } {
  const { values, positionals, tokens } = parse(args);
  const isHelp = positionals[0] === "help";
  const [name, ...words] = positionals.slice(isHelp ? 1 : 0);
  const command = commands.find((each) => each.name === name);
  if (name !== undefined && !command) {
    throw misuse(`"${name}" is not a command. They are: ${commands.map((each) => each.name).join(", ")}.`);
  }
  const dashes = tokens.find(({ kind }) => kind === "option-terminator");
  const program = name === "run" && dashes ? args.slice(dashes.index + 1) : [];
  const operands = words.slice(0, Math.max(0, words.length - program.length));
  const options = { ...values, help: values.help || isHelp };
  const input = { subject: operands[0] ?? "", options, program };
  if (command && !options.help) assertFits(command, operands, input);
  return { command, input };
}
