import { once } from "node:events";
import { createServer, type IncomingMessage } from "node:http";
import type { AddressInfo } from "node:net";
import { getRequestListener } from "@hono/node-server";
import { createApp } from "../../worker/index.js";
import { newId } from "../util/ids.js";
import { readInteger } from "../util/input.js";
import type { Input, Options } from "./arguments.js";
import { connect } from "./connection.js";
import { EXIT } from "./failure.js";
import { answer } from "./output.js";
import { explainPort, untilStopped } from "./serving.js";

/** Another site's page shows in `Origin`, or in `Host` if it has pointed its own name at loopback. */
const isFromOwnPage = ({ headers: { host = "", origin } }: IncomingMessage): boolean =>
  /^(127\.0\.0\.1|localhost)(:\d+)?$/i.test(host) && (origin === undefined || origin === `http://${host}`);

interface Source {
  variables: object;
  place: string;
  close?: () => Promise<void>;
}

async function ownDatabase(options: Options): Promise<Source> {
  const { locks, env, place } = await connect(options);
  // Wrong credentials are easier to mend here than from the page.
  await locks.inspect("console");
  return { variables: env, place };
}

async function sampleDatabase(): Promise<Source> {
  const { url, token, close } = await (await import("./sample.js")).startSample();
  const variables = { UPSTASH_REDIS_REST_URL: url, UPSTASH_REDIS_REST_TOKEN: token, METRICS: "true" };
  return { variables, place: "sample traffic on an embedded Redis", close };
}

async function serveUntilStopped(
  { variables, place }: Source,
  port: number,
  options: Options,
): Promise<void> {
  const key = newId();
  const env = { ...variables, API_KEY: newId(), ADMIN_KEY: key };
  const app = createApp();
  const serve = getRequestListener((request) => app.fetch(request, env), { overrideGlobalObjects: false });
  const server = createServer((request, response) => {
    if (isFromOwnPage(request)) serve(request, response);
    else response.writeHead(403).end("The console answers only its own page, at 127.0.0.1 or localhost.");
  });
  const stopped = untilStopped();
  await once(server.listen(port, "127.0.0.1"), "listening").catch(explainPort);

  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  answer(options, { url, key }, [
    `The console for ${place}:`,
    "",
    `  Open  ${url}`,
    `  Key   ${key}`,
    "",
    "The key is good until Ctrl+C stops it.",
  ]);
  await stopped;
  server.close().closeAllConnections();
}

export async function serveConsole({ options }: Input): Promise<number> {
  const port = readInteger("--port", options.port ?? 0, 0, 65535);
  const source = await (options.sample ? sampleDatabase() : ownDatabase(options));
  await serveUntilStopped(source, port, options).finally(source.close);
  return EXIT.ok;
}
