import type { Client } from "../src/client/client.js";
import { connectionIn, serverClient } from "../src/client/from-bindings.js";
import { FREE_PLAN_SUBREQUESTS } from "../src/client/subrequests.js";
import type { LockEvent } from "../src/core/events.js";
import { type RedisMetrics, redisMetrics } from "../src/metrics/index.js";
import { CREDENTIALS } from "../src/redis/connection.js";
import { onePerRecent } from "../src/util/memo.js";
import { variable } from "../src/util/variables.js";
import { type Env, settingsIn } from "./env.js";

const KEPT_FOR_METRICS = 4;

/** Names a database and prefix. `env` itself is no use as a key: a wrapping app may make a new one for each request. */
const destinationOf = (env: Env): string =>
  JSON.stringify([...CREDENTIALS, "EDGELOCK_PREFIX"].map((name) => variable(env, name)));

/** Makes one app's clients and metrics, for whichever bindings a request comes with. */
export class Clients {
  // Kept between requests, so that errors counted while Redis is down are written once it is back.
  readonly #metrics = onePerRecent<RedisMetrics>();

  metricsFor(bindings: Env): RedisMetrics {
    const env = settingsIn(bindings);
    return this.#metrics(destinationOf(env), () => redisMetrics(connectionIn(env)));
  }

  clientFor(bindings: Env, sharedId?: string): Client {
    const env = settingsIn(bindings);
    const isCounting = /^\s*(true|1|on|yes)\s*$/i.test(String(env.METRICS));
    const onEvent = isCounting ? (event: LockEvent) => this.metricsFor(env).onEvent(event) : undefined;
    return serverClient(env, { subrequests: FREE_PLAN_SUBREQUESTS - KEPT_FOR_METRICS, sharedId, onEvent });
  }
}
