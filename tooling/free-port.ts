import { once } from "node:events";
import { type AddressInfo, createServer } from "node:net";

/** A loopback port that is free now: the wanted one, or any for 0. Rejects if the wanted one is not. */
export async function freePort(wanted = 0): Promise<number> {
  const probe = createServer().listen(wanted, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), "close");
  return port;
}
