/** Each command loads its own code, so that none pays for the Worker or the embedded Redis unless it needs them. */
import type { Command } from "./arguments.js";

const KIND = "lock (the default), or for a guard's claims once, singleFlight, webhook or request";

const WHICH = {
  kind: "once (the default), singleFlight, webhook or request",
  name: "The name of the webhookGuard, or of the idempotencyGuard if it has one",
  scope: "For a request: what the guard's scope gave",
};

export const COMMANDS: Command[] = [
  {
    name: "dev",
    operands: "",
    summary: "Serve an empty Redis on loopback, for development",
    options: { port: "Default: 8079. 0 takes any free port", token: "Default: a random one" },
    load: async () => (await import("./dev.js")).dev,
  },
  {
    name: "doctor",
    operands: "",
    summary: "Check the database against what edgelock assumes",
    options: {},
    load: async () => (await import("./doctor.js")).doctor,
  },
  {
    name: "run",
    operands: "<name> -- <command…>",
    summary: "Run a command under a lock, with its token in $EDGELOCK_TOKEN",
    options: {
      wait: "How long to queue for the lock, up to 1h. Default: 10s",
      ttl: "How long the lease lasts without a renewal, from 1s. Default: 30s",
      "max-hold": "Stop the command within this time. Default and most: 24h",
      label: "What others see as the holder. Default: the program, host and process id",
    },
    load: async () => (await import("./run/run.js")).run,
  },
  {
    name: "list",
    operands: "[start of name]",
    summary: "Show the locks that are held or waited for",
    options: { kind: KIND, cursor: "Go on from where a long search stopped" },
    load: async () => (await import("./locks.js")).list,
  },
  {
    name: "inspect",
    operands: "<name>",
    summary: "Show who holds a lock, and how many wait",
    options: {},
    load: async () => (await import("./locks.js")).inspect,
  },
  {
    name: "release",
    operands: "<name> --token <token>",
    summary: "Free a stuck holder, on every name that it holds",
    options: { token: "The holder's token, as list, inspect or peek shows it", kind: KIND },
    load: async () => (await import("./release.js")).release,
  },
  {
    name: "peek",
    operands: "<key>",
    summary: "Show whether a guard's work is absent, running or done",
    options: WHICH,
    load: async () => (await import("./guards.js")).peek,
  },
  {
    name: "forget",
    operands: "<key>",
    summary: "Remove a guard's finished record, so that the work can run again",
    options: { ...WHICH, token: "Only the record that peek showed with this token" },
    load: async () => (await import("./guards.js")).forget,
  },
  {
    name: "console",
    operands: "",
    summary: "Serve the console on loopback",
    options: {
      port: "Default: any free port",
      sample: "Show sample traffic on an embedded Redis, not your database",
    },
    load: async () => (await import("./console.js")).serveConsole,
  },
];
