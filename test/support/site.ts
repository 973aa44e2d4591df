import { Redis } from "@upstash/redis";
import { createLocks } from "edgelock";
import { onTestFinished } from "vitest";
import { startBridge } from "../../src/testing/bridge.js";
import { acceptingKeyLockingFlag, withSmallStack } from "../../src/testing/engine.js";
import { answerRest } from "../../src/testing/rest-protocol.js";
import { startRedisServer } from "../../tooling/redis-server.js";
import { knownScript, loadScripts, scriptNameOf } from "../../tooling/scripts.js";
import { reusedEngine } from "./reused-engine.js";

export const isRealRedis = process.env.REDIS_ENGINE === "redis";

/** `npm test` needs only Node.js, so tests that use curl, ps, python3 or promtool run with those on real Redis. */
export const hasSystemPrograms = isRealRedis;

export const startEngine = () => (isRealRedis ? startRedisServer() : reusedEngine());

/** An engine that has Upstash's flag and small stack, and already knows every script. */
export async function warmed(plain) {
  const engine = acceptingKeyLockingFlag(withSmallStack(plain));
  await loadScripts(engine);
  return engine;
}

/** The one command of a request, or those of a pipeline. */
export function commandsIn(body) {
  const sent = JSON.parse(body);
  return Array.isArray(sent[0]) ? sent : [sent];
}

/** What every site has, however requests reach it. Each of them must go through `intercept`. */
export function siteOn(engine, client) {
  const requests = [];
  const commands = [];
  const events = [];
  let rules = [];

  async function intercept(request, forward) {
    const carried = commandsIn(request.body);
    const scripts = [...new Set(carried.map(scriptNameOf))];
    requests.push(scripts.join("+"));
    commands.push(...carried);
    const rule = rules.find(({ times, script }) => times > 0 && (script === "*" || scripts.includes(script)));
    if (!rule) return forward();
    rule.times--;
    return rule.fault(forward, request);
  }

  const site = {
    /** The names of the scripts in each request so far, joined by "+", and each whole command. */
    requests,
    commands,
    events,
    client,
    locks: (options = {}) =>
      createLocks({ redis: client(), onEvent: (event) => events.push(event), ...options }),
    /** Talks to Redis directly, past the log and the faults. */
    command: (...command) => engine(command.map(String)),
    /** Applies a fault to the next `times` requests that carry a script, or to any (`"*"`). */
    harm: (script, fault, times = 1) =>
      void rules.push({ script: script === "*" ? script : knownScript(script), fault, times }),
    heal() {
      rules = [];
    },
    async reset() {
      rules = [];
      for (const log of [requests, commands, events]) log.length = 0;
      await engine(["FLUSHALL"]);
    },
    /** How many requests have carried the script. */
    count(script) {
      knownScript(script);
      return requests.filter((each) => each.split("+").includes(script)).length;
    },
  };
  return { site, intercept };
}

const TOKEN_PREFIX = "site-";

/** An earlier test's background retry, on a site that tests share or a port that is used again. It is not logged. */
const isLeftOver = ({ authorization }, token) =>
  authorization?.includes(TOKEN_PREFIX) && !authorization.includes(token);

/** An empty database behind the REST bridge, with a log of its requests and a way to harm them. */
export async function openSite({ acceptsFlag = true } = {}) {
  const running = await startEngine();
  const engine = acceptsFlag ? await warmed(running.engine) : withSmallStack(running.engine);
  let token;
  const client = (options = {}) => new Redis({ url, token, retry: { retries: 0 }, ...options });
  const { site, intercept } = siteOn(engine, client);
  const bridge = await startBridge(engine, (request) => {
    const forward = () => answerRest(engine, token, request);
    return isLeftOver(request, token) ? forward() : intercept(request, forward);
  });
  const { url } = bridge;
  function changeToken() {
    token = TOKEN_PREFIX + crypto.randomUUID();
    return { token, env: { UPSTASH_REDIS_REST_URL: url, UPSTASH_REDIS_REST_TOKEN: token } };
  }
  return {
    ...site,
    url,
    ...changeToken(),
    /** Shuts out every client so far, and gives the new `token` and `env`. */
    changeToken,
    async close() {
      await bridge.close();
      await running.close();
    },
  };
}

/** A site that lasts for the current test. */
export async function startSite(options) {
  const site = await openSite(options);
  onTestFinished(site.close);
  return site;
}

/** A site and a client on it: how most tests begin. */
export async function setUp(options) {
  const site = await startSite();
  return { site, locks: site.locks(options) };
}
