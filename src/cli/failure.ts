import {
  InvalidArgumentError,
  LeaseLostError,
  LockBusyError,
  RedisUnavailableError,
} from "../core/errors.js";
import { CREDENTIAL_PREFIXES } from "../redis/connection.js";
import { variable } from "../util/variables.js";
import { tell, toJson } from "./output.js";

/** Statuses from 64 follow sysexits.h and the shell, so they seldom collide with one that `run` passes on. */
export const EXIT = {
  ok: 0,
  no: 1,
  usage: 64,
  unavailable: 69,
  unexpected: 70,
  busy: 75,
  lost: 76,
  notExecutable: 126,
  notFound: 127,
} as const;

export class Failure extends Error {
  readonly status: number;

  constructor(status: number, message: string) {
    super(message);
    this.status = status;
  }
}

function statusFor(error: unknown): number {
  if (error instanceof Failure) return error.status;
  if (error instanceof InvalidArgumentError) return EXIT.usage;
  if (error instanceof RedisUnavailableError) return EXIT.unavailable;
  if (error instanceof LockBusyError) return EXIT.busy;
  return error instanceof LeaseLostError ? EXIT.lost : EXIT.unexpected;
}

/** An error's message without the Redis token, which a server or a refusal may quote. A very short token is no secret. */
export const messageOf = (error: unknown): string =>
  CREDENTIAL_PREFIXES.map((prefix) => variable(process.env, `${prefix}_TOKEN`))
    .filter((token) => token.length >= 8)
    // A refusal quotes only the first 40 characters of a value.
    .flatMap((token) => [token, token.slice(0, 40)])
    .reduce((text, token) => text.replaceAll(token, "…"), String(Object(error).message ?? error));

/** Prints the error, and gives the status to exit with. */
export function report(error: unknown, wantsJson: boolean): number {
  const [status, message] = [statusFor(error), messageOf(error)];
  if (wantsJson) console.error(toJson({ error: message, status }));
  else tell(message);
  return status;
}
