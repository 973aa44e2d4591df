import { errors, Redis, type UpstashRequest } from "@upstash/redis";
import type { Engine } from "./engine.js";
import { answerRest } from "./rest-protocol.js";

/** An `@upstash/redis` client whose requests go straight to the engine, and get the answers that HTTP would. */
export function directClient(engine: Engine): Redis {
  async function request({ path = [], body }: UpstashRequest) {
    const sent = JSON.stringify(body);
    const response = await answerRest(engine, "direct", {
      path: `/${path.join("/")}`,
      authorization: "Bearer direct",
      wantsBase64: false,
      body: sent,
    });
    const answer = JSON.parse(response.body);
    if (response.status !== 200) throw new errors.UpstashError(`${answer.error}, command was: ${sent}`);
    return answer;
  }
  return new Redis({ request });
}
