import { onTestFinished } from "vitest";
import { answerRest } from "../../src/testing/rest-protocol.js";
import { scriptNameOf } from "../../tooling/scripts.js";
import { sleep } from "./helpers.js";
import { expiringBy, tellingTime } from "./script-time.js";
import { useClock } from "./simulated-time.js";
import { isRealRedis, siteOn, startEngine, warmed } from "./site.js";

/** As `@upstash/redis` reads a response. */
function resultOf({ status, body }) {
  const { result, error } = JSON.parse(body);
  if (error || status !== 200) throw new Error(error ?? `Status ${status}`);
  return result;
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

  const { site, intercept } = siteOn(engine, () => ({ exec }));
  const travel = (ms) => ms > 0 && sleep(ms);

  async function answer(body) {
    const request = { path: "/", authorization: "Bearer token", body };
    const askedMs =
      typeof roundTripMs === "function" ? roundTripMs(scriptNameOf(JSON.parse(body))) : roundTripMs;
    const ms = Math.max(1, Math.round(askedMs));
    await travel(Math.floor(ms / 2));
    return intercept(request, () => answerRest(engine, "token", request)).finally(() =>
      travel(Math.ceil(ms / 2)),
    );
  }

  async function exec(command) {
    return resultOf(await answer(JSON.stringify(command)));
  }

  return { ...site, answer };
}
