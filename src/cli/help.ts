import { COMMON_OPTIONS, type Command, usageOf } from "./arguments.js";
import { table } from "./output.js";

const indented = (rows: string[][]): string => table(rows.map((row) => ["", ...row])).join("\n");

const optionLines = (options: Command["options"]): string =>
  indented(Object.entries(options).map(([name, meaning]) => [`--${name}`, meaning]));

export const helpFor = (command: Command): string => `Usage: edgelock ${usageOf(command)}

${command.summary}.

${optionLines({ ...command.options, ...COMMON_OPTIONS })}`;

export const overview = (commands: Command[]): string => `Usage: edgelock <command> [options]

${indented(commands.map((command) => [usageOf(command), command.summary]))}

${optionLines(COMMON_OPTIONS)}

The database is the one in UPSTASH_REDIS_REST_URL and UPSTASH_REDIS_REST_TOKEN,
or in KV_REST_API_URL and KV_REST_API_TOKEN, or else in REDIS_URL.

Exit status: 0 done, 1 not done or a failed check, 64 wrong usage or settings,
69 Redis unavailable, 75 lock busy, 76 lease lost. \`run\` passes on its command's own.`;
