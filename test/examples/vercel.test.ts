import * as asyncHooks from "node:async_hooks";
import { EdgeVM } from "@edge-runtime/vm";
import { build } from "esbuild";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { startSite } from "../support/site.js";
import { standardDelivery, WEBHOOK_SECRET } from "../support/webhooks.js";

const CONTEXT = Symbol.for("@vercel/request-context");

async function onNode(route, env, context) {
  onTestFinished(() => vi.unstubAllEnvs().unstubAllGlobals());
  for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value);
  vi.stubGlobal(CONTEXT, context);
  // The routes share a module that connects as it loads.
  vi.resetModules();
  return { Request, handlers: await import(`../../examples/next/app/api/${route}/route.ts`) };
}

async function onEdge(route, env, context) {
  const { outputFiles } = await build({
    entryPoints: [`examples/next/app/api/${route}/route.ts`],
    bundle: true,
    write: false,
    globalName: "handlers",
    tsconfigRaw: {},
    // This build, and not an older copy that the app may have installed.
    alias: { edgelock: "./dist/src/index.js", "edgelock/http": "./dist/src/http/index.js" },
    conditions: ["edge-light"],
    external: ["node:async_hooks"],
  });
  const vm = new EdgeVM({
    extend: (globals) => Object.assign(globals, { process: { env }, require: () => asyncHooks, context }),
  });
  vm.evaluate(`globalThis[Symbol.for("${CONTEXT.description}")] = context; ${outputFiles[0].text}`);
  return vm.evaluate("({ Request, handlers })");
}

describe.each([
  ["Node.js", onNode],
  ["Edge", onEdge],
])("on %s", (_, load) => {
  async function deploy(route) {
    const site = await startSite();
    const kept = [];
    const context = { get: () => ({ waitUntil: (promise) => kept.push(promise) }) };
    const env = {
      KV_REST_API_URL: site.url,
      KV_REST_API_TOKEN: site.token,
      WEBHOOK_SECRET,
      CRON_SECRET: "tick",
    };
    const { Request, handlers } = await load(route, env, context);
    const send = (init) => handlers[init.method ?? "GET"](new Request("https://app.example/api", init));
    return { site, kept, send };
  }

  test("a webhook is credited once, and its handler is given to waitUntil", async () => {
    const { site, kept, send } = await deploy("credits");
    const delivery = standardDelivery("msg_1", { account: "7", credits: 10 });
    const first = send(delivery);
    expect(kept).toHaveLength(1);
    await kept[0];
    for (const response of [await first, await send(delivery)])
      expect(await response.text()).toBe('{"balance":10}');
    expect((await send({ ...delivery, body: "{}" })).status).toBe(401);
    expect(await site.command("GET", "credits:7")).toBe("10");
  });

  test("a cron route that is called twice runs its job once", async () => {
    const { site, send } = await deploy("cron");
    const tick = async () =>
      (await (await send({ headers: { authorization: "Bearer tick" } })).json()).status;
    expect((await send({})).status).toBe(401);
    expect([await tick(), await tick()]).toEqual(["ran", "replayed"]);
    expect(await site.command("LLEN", "outbox")).toBe(1);
  });
});
