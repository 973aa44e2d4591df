import { type Bridge, startBridge } from "./bridge.js";
import { ADVANCE, RESET } from "./controls.js";
import { embeddedEngine } from "./embedded-engine.js";
import { acceptingKeyLockingFlag, type Engine, withSmallStack } from "./engine.js";

/** An embedded Redis that obeys a test's controls, served on loopback. */
export async function startDatabase(address?: {
  port: number;
  token: string;
}): Promise<Bridge & { engine: Engine }> {
  let aheadMs = 0;
  const embedded = await embeddedEngine(() => Date.now() + aheadMs);
  const redis = acceptingKeyLockingFlag(withSmallStack(embedded.engine));

  const engine: Engine = async (command) => {
    if (command[0] === RESET) {
      aheadMs = 0;
      return redis(["FLUSHALL"]);
    }
    if (command[0] !== ADVANCE) return redis(command);
    aheadMs += Number(command[1]) || 0;
    return "OK";
  };

  const bridge = await startBridge(engine, undefined, address).catch((error) => {
    embedded.close();
    throw error;
  });
  return { ...bridge, engine, close: () => bridge.close().then(embedded.close) };
}
