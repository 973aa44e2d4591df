/** The ways by which a request reaches a database through the faulty network: a pipe, HTTP or a socket. */
import { once } from "node:events";
import { type AddressInfo, connect, createServer, type Socket } from "node:net";
import type { CommandOutcome } from "../../src/redis/connection.js";
import { type Bridge, startBridge } from "../../src/testing/bridge.js";
import type { Engine } from "../../src/testing/engine.js";
import { answerRest } from "../../src/testing/rest-protocol.js";
import { ignore } from "../../src/util/time.js";
import { CHANCE_ON_A_SOCKET, type Forward, type Network } from "./network.js";
import type { ClientOrder, Way } from "./order.js";
import type { RedisNode } from "./redis-node.js";

type Carry = <T>(forward: Forward<T>) => Promise<T>;

/** At least one item is left out, unless the share is 1. */
const countOf = (share: number, { length }: { length: number }): number => Math.floor(share * length);

function sendByPipe(carry: Carry, engine: Engine, commands: string[][]): Promise<CommandOutcome[]> {
  const outcomeOf = (command: string[]): Promise<CommandOutcome> =>
    engine(command).then(
      (result) => ({ result }),
      (error) => ({ error: error.message }),
    );
  return carry((share = 1) => Promise.all(commands.slice(0, countOf(share, commands)).map(outcomeOf)));
}

function serveHttp(carry: Carry, engine: Engine): Promise<Bridge> {
  const token = crypto.randomUUID();
  return startBridge(
    engine,
    (request, forward) =>
      carry((share = 1) => {
        if (share === 1 || request.path !== "/pipeline") return forward();
        const commands: unknown[] = JSON.parse(request.body);
        const body = JSON.stringify(commands.slice(0, countOf(share, commands)));
        return answerRest(engine, token, { ...request, body });
      }),
    { token },
  );
}

/**
 * Each chunk counts as a request. A socket keeps its order and repeats no byte, so a delay holds up all that is behind
 * it, and a loss breaks the connection. The repeats are the client's own, once it has connected again.
 */
async function relay(carry: Carry, client: Socket, redis: Socket): Promise<void> {
  redis.pipe(client);
  for await (const chunk of client as AsyncIterable<Buffer>) {
    let sent = 0;
    await carry(async (share = 1) => {
      const end = countOf(share, chunk);
      if (end > sent) redis.write(chunk.subarray(sent, end));
      sent = Math.max(sent, end);
    });
  }
}

async function serveTcp(
  carry: Carry,
  redisPort: number,
): Promise<{ port: number; to: number; close(): void }> {
  const server = createServer({ noDelay: true }, async (client) => {
    const redis = connect({ host: "127.0.0.1", port: redisPort, noDelay: true });
    redis.on("error", () => client.destroy());
    await relay(carry, client.on("error", ignore), redis).catch(ignore);
    redis.end().resume();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return { port: (server.address() as AddressInfo).port, to: redisPort, close: () => void server.close() };
}

export interface Road {
  addresses: Pick<ClientOrder, "bridges" | "relays">;
  servers: { close(): unknown }[];
  sendByPipe(node: number, commands: string[][]): Promise<CommandOutcome[]>;
}

/** The pipe is always open as well, for the previous release. */
export async function openWay(way: Way, network: Network, nodes: RedisNode[]): Promise<Road> {
  const carrier =
    (node: number, chance?: number): Carry =>
    (forward) =>
      network.carry(node, forward, chance);
  const byPipe: Road = {
    addresses: {},
    servers: [],
    sendByPipe: (node, commands) => sendByPipe(carrier(node), (nodes[node] as RedisNode).engine, commands),
  };
  if (way === "pipe") return byPipe;
  if (way === "http") {
    const bridges = await Promise.all(nodes.map(({ engine }, node) => serveHttp(carrier(node), engine)));
    return { ...byPipe, addresses: { bridges }, servers: bridges };
  }
  const relaysOf = ({ servers }: RedisNode, node: number) =>
    Promise.all(servers.map(({ port }) => serveTcp(carrier(node, CHANCE_ON_A_SOCKET), port)));
  const relays = await Promise.all(nodes.map(relaysOf));
  return { ...byPipe, addresses: { relays }, servers: relays.flat() };
}
