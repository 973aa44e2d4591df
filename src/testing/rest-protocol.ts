/** Upstash's REST protocol, as far as `@upstash/redis` uses it for commands and pipelines. */
import type { Engine } from "./engine.js";

export interface RestRequest {
  path: string;
  authorization: string | undefined;
  wantsBase64: boolean;
  body: string;
}

export interface RestResponse {
  status: number;
  body: string;
}

type Outcome = { result: unknown } | { error: string };

const json = (status: number, body: unknown): RestResponse => ({ status, body: JSON.stringify(body) });

function encode(value: unknown, wantsBase64: boolean): unknown {
  if (Array.isArray(value)) return value.map((item) => encode(item, wantsBase64));
  if (typeof value === "bigint") return Number(value);
  // The REST protocol has no maps: a hash comes back as a flat list.
  if (value && typeof value === "object") return encode(Object.entries(value).flat(), wantsBase64);
  return wantsBase64 && typeof value === "string" && value !== "OK"
    ? Buffer.from(value).toString("base64")
    : value;
}

async function run(engine: Engine, command: unknown, wantsBase64: boolean): Promise<Outcome> {
  if (!Array.isArray(command) || command.length === 0) return { error: "ERR failed to parse command" };
  try {
    return { result: encode(await engine(command.map(String)), wantsBase64) };
  } catch (error) {
    return { error: (error as Error).message };
  }
}

function parse(body: string): unknown {
  try {
    return JSON.parse(body);
  } catch {
    return undefined;
  }
}

export async function answerRest(engine: Engine, token: string, request: RestRequest): Promise<RestResponse> {
  if (request.authorization !== `Bearer ${token}`) {
    return json(401, { error: "WRONGPASS invalid or missing auth token" });
  }
  const body = parse(request.body);
  if (request.path === "/") {
    const outcome = await run(engine, body, request.wantsBase64);
    return json("error" in outcome ? 400 : 200, outcome);
  }
  if (request.path !== "/pipeline" || !Array.isArray(body)) {
    return json(400, { error: "ERR this bridge serves a command at / and a list of commands at /pipeline" });
  }
  const outcomes: Outcome[] = [];
  for (const command of body) outcomes.push(await run(engine, command, request.wantsBase64));
  return json(200, outcomes);
}
