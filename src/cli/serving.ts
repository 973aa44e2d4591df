/** What `dev` and `console` share. */
import { EXIT, Failure } from "./failure.js";
import { onStop } from "./signals.js";

export const untilStopped = (): Promise<unknown> => new Promise(onStop);

export function explainPort(error: NodeJS.ErrnoException & { port?: number }): never {
  if (error.syscall !== "listen") throw error;
  throw new Failure(
    EXIT.usage,
    `Port ${error.port} cannot be used (${error.code}). Choose another with --port.`,
  );
}
