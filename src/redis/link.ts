import type { Account } from "../core/invocation.js";
import { isIsolated } from "../core/platform.js";
import { onePer } from "../util/memo.js";
import { type Capacity, Channel } from "./channel.js";
import { type AnyRedisClient, isTcpClient } from "./connection.js";
import { Health } from "./health.js";
import { overTcp } from "./tcp/transport.js";
import { type Transport, transportOf } from "./transport.js";

// About 1,000 scripts in flight take Upstash a fraction of a timeout. More would only wait there, and time out.
const IN_A_PROCESS: Capacity = { requests: 12, parcels: 100, spacingMs: 2 };
/** With the requests that are kept for urgent steps, these are a Worker's six connections. */
const IN_AN_INVOCATION: Capacity = { requests: 4, parcels: 250, spacingMs: 2 };
/** A client that takes one command at a time would be throttled by a limit on its requests. */
const ONE_BY_ONE: Capacity = { requests: Infinity, parcels: 1, spacingMs: 0 };
/** A request on an open socket costs little, so none waits for company. The limit only keeps a burst from timing out. */
const ON_A_SOCKET: Capacity = { requests: 50, parcels: 50, spacingMs: 0 };

/** What all the callers of one Redis client have in common. */
export class Link {
  readonly transport: Transport;
  readonly health = new Health();
  readonly #channelOf: (owner: object) => Channel;

  constructor(client: AnyRedisClient) {
    this.transport = isTcpClient(client) ? overTcp(client) : transportOf(client);
    this.#channelOf = onePer((owner) => {
      const shared = owner === this ? IN_A_PROCESS : IN_AN_INVOCATION;
      if (!this.transport.takesMany) return new Channel(this, ONE_BY_ONE);
      return new Channel(this, isTcpClient(client) ? ON_A_SOCKET : shared);
    });
  }

  /** Where no promise may cross invocations, each invocation has a channel of its own. */
  channelFor(account: Account | undefined): Channel {
    return this.#channelOf(account && isIsolated() ? account.invocation : this);
  }
}

export const linkOf = onePer((client: AnyRedisClient) => new Link(client));
