import { embeddedEngine } from "../../src/testing/embedded-engine.js";

const spare = [];

/** An empty embedded Redis. Starting its Lua costs more than most tests do, so the tests of a file pass it on. */
export async function reusedEngine() {
  const engine = spare.pop() ?? (await embeddedEngine()).engine;
  let isClosed = false;
  return {
    // What an earlier test left running must not reach the next one's data.
    engine: (command) => (isClosed ? Promise.reject(new Error("The engine is closed.")) : engine(command)),
    async close() {
      if (isClosed) return;
      isClosed = true;
      await engine(["FLUSHALL"]);
      await engine(["SCRIPT", "FLUSH"]);
      spare.push(engine);
    },
  };
}
