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

/**
 * The engine must be loaded by the test runner, so that it sees the test's `Date`. But its Lua starts with
 * `import()`, which Jest refuses. So that one function comes from Node's own loader, as it does anyway outside Jest.
 */
export function loadEngine(): typeof import("js-redis-server") {
  const path = enginePath();
  const require = createRequire(path);
  const luaPath = require.resolve("lua-redis-wasm");
  require(luaPath).load = new Module(luaPath).require(luaPath).load;
  return require(path);
}
