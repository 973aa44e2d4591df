import { readFileSync } from "node:fs";
import { createRequire, Module } from "node:module";

const NOT_INSTALLED =
  "edgelock/testing needs its engine: npm install --save-dev js-redis-server\n" +
  "If npm answers ERESOLVE because the project has ioredis 6, first add this to package.json:\n" +
  '"overrides": { "js-redis-server": { "ioredis": "$ioredis" } }';

function enginePath(): string {
  try {
    return createRequire(import.meta.url).resolve("js-redis-server");
  } catch (cause) {
    throw new Error(NOT_INSTALLED, { cause });
  }
}

type EngineModule = typeof import("js-redis-server");

/** Milliseconds since 1970. */
export type Clock = () => number;

const systemClock: Clock = () => Date.now();
const engines = new WeakMap<Clock, EngineModule>();

/** The engine has no option for its clock and reads `Date.now`, so each clock gets a copy with a `Date` of its own. */
export function loadEngine(clock = systemClock): EngineModule {
  const loaded = engines.get(clock);
  if (loaded) return loaded;
  const path = enginePath();
  const require = createRequire(path);
  // Its Lua starts with `import()`, which Jest refuses. So that one function comes from Node's own loader.
  const luaPath = require.resolve("lua-redis-wasm");
  require(luaPath).load = new Module(luaPath).require(luaPath).load;

  const module = { exports: {} as EngineModule };
  const OwnDate = Object.assign(class extends Date {}, { now: clock });
  const evaluate = new Function("module", "exports", "require", "Date", readFileSync(path, "utf8"));
  evaluate(module, module.exports, require, OwnDate);
  engines.set(clock, module.exports);
  return module.exports;
}
