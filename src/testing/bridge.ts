import { once } from "node:events";
import { createServer, type IncomingMessage } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import type { Engine } from "./engine.js";
import { answerRest, type RestRequest, type RestResponse } from "./rest-protocol.js";

/** Stands between the network and Redis. It may delay, repeat or skip `forward`; a rejection drops the socket. */
export type Interceptor = (
  request: RestRequest,
  forward: () => Promise<RestResponse>,
) => Promise<RestResponse>;

export interface Bridge {
  url: string;
  token: string;
  /** Lets the process end while it still serves. */
  unref(): void;
  close(): Promise<void>;
}

async function restRequestOf(message: IncomingMessage): Promise<RestRequest> {
  return {
    path: message.url ?? "/",
    authorization: message.headers.authorization,
    wantsBase64: message.headers["upstash-encoding"] === "base64",
    body: await text(message),
  };
}

/** Serves an engine over Upstash's REST protocol, on loopback. */
export async function startBridge(
  engine: Engine,
  intercept: Interceptor = (_, forward) => forward(),
  { port = 0, token = crypto.randomUUID() }: { port?: number; token?: string } = {},
): Promise<Bridge> {
  const server = createServer({ keepAliveTimeout: 60_000 }, async (message, response) => {
    try {
      const request = await restRequestOf(message);
      const { status, body } = await intercept(request, () => answerRest(engine, token, request));
      response.writeHead(status, { "content-type": "application/json" }).end(body);
    } catch {
      response.destroy();
    }
  });
  await once(server.listen({ port, host: "127.0.0.1", backlog: 4096 }), "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    token,
    unref: () => void server.unref().on("connection", (socket) => socket.unref()),
    async close() {
      const closed = new Promise((resolve) => server.close(resolve));
      server.closeAllConnections();
      await closed;
    },
  };
}
