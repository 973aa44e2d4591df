import { now } from "../util/time.js";

const STOP_SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT"] as const;
const ECHO_MS = 200;

/** Calls `listener` once for each request to stop, which then no longer ends this process by itself. */
export function onStop(listener: (signal: NodeJS.Signals) => void): void {
  for (const signal of STOP_SIGNALS) {
    let lastAt = Number.NEGATIVE_INFINITY;
    // Under npx, one Ctrl+C can arrive twice: from the terminal, and from npm.
    process.on(signal, () => {
      if (now() - lastAt < ECHO_MS) return;
      lastAt = now();
      listener(signal);
    });
  }
  if (process.env.npm_command !== "exec") return;
  // npx passes a signal only to the shell between it and this process, which may then die alone.
  const parent = process.ppid;
  const watch = setInterval(() => {
    if (process.ppid === parent) return;
    clearInterval(watch);
    listener("SIGTERM");
  }, 250).unref();
}
