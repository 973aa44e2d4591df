import { onTestFinished } from "vitest";
import { answerRest } from "../../src/testing/rest-protocol.js";
import { scriptNameOf } from "../../tooling/scripts.js";
import { sleep } from "./helpers.js";
import { expiringBy, tellingTime } from "./script-time.js";
import { useClock } from "./simulated-time.js";
import { commandsIn, isRealRedis, siteOn, startEngine, warmed } from "./site.js";

/** As `@upstash/redis` reads a response. */
function replyOf({ status, body }) {
  const reply = JSON.parse(body);
  if (reply.error || status !== 200) throw new Error(reply.error ?? `Status ${status}`);
  return reply;
}

/**
 * A site on the simulated clock. It has no URL: its clients go straight to the engine, past the same log and
 * faults. `roundTripMs` is a number, or a function of the script's name; half is spent each way. It is at
 * least 1, or a caller that polls without a pause would hold time still for ever.
 * `answer` gives the status and body for the body of a REST request.
 */
export async function startSimulatedSite({ roundTripMs = 2 } = {}) {
  const clock = useClock();
  const running = await clock.track(startEngine);
  onTestFinished(() => clock.stop().then(running.close));
  const now = () => Date.now();
  const timed = tellingTime(isRealRedis ? expiringBy(running.engine, now) : running.engine, now);
  const engine = await warmed((command) => clock.track(() => timed(command)));

  const { site, intercept } = siteOn(engine, () => ({ exec, execMany }));
  const travel = (ms) => ms > 0 && sleep(ms);

  async function answer(body) {
    const path = body.startsWith("[[") ? "/pipeline" : "/";
    const request = { path, authorization: "Bearer token", body };
    const askedMs =
      typeof roundTripMs === "function" ? roundTripMs(scriptNameOf(commandsIn(body)[0])) : roundTripMs;
    const ms = Math.max(1, Math.round(askedMs));
    await travel(Math.floor(ms / 2));
    return intercept(request, () => answerRest(engine, "token", request)).finally(() =>
      travel(Math.ceil(ms / 2)),
    );
  }

  async function exec(command) {
    return replyOf(await answer(JSON.stringify(command))).result;
  }

  async function execMany(commands) {
    if (commands.length === 1) return [{ result: await exec(commands[0]) }];
    return replyOf(await answer(JSON.stringify(commands)));
  }

  return { ...site, answer };
}
