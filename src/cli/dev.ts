import { embeddedRedis } from "../testing/index.js";
import type { Input } from "./arguments.js";
import { EXIT } from "./failure.js";
import { answer, tell } from "./output.js";
import { explainPort, untilStopped } from "./serving.js";

export async function dev({ options }: Input): Promise<number> {
  const stopped = untilStopped();
  const { port = 8079 } = options;
  const { url, token, close } = await embeddedRedis({ port, token: options.token }).catch(explainPort);
  answer(options, { url, token }, [`UPSTASH_REDIS_REST_URL=${url}`, `UPSTASH_REDIS_REST_TOKEN=${token}`]);
  if (!options.json)
    tell("Put these in .env.local or .dev.vars. Ctrl+C stops this Redis and drops its data.");
  await stopped;
  await close();
  return EXIT.ok;
}
