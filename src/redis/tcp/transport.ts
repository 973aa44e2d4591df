/** The transport over a TCP client of the user's own. edgelock never connects it, closes it or changes its settings. */
import { InvalidArgumentError } from "../../core/errors.js";
import { ignore, now, sleep, unlessAborted } from "../../util/time.js";
import type { Command, CommandOutcome, TcpClient } from "../connection.js";
import { isOutage, isScriptMissing, isSlotMoving, toUnavailable } from "../failures.js";
import type { Transport } from "../transport.js";
import type { Adapter, ClusterAdapter } from "./adapter.js";
import { adaptIoRedis } from "./ioredis.js";
import { adaptNodeRedis } from "./node-redis.js";
import { RemoteClock } from "./remote-clock.js";

const REFRESH_EVERY_MS = 1000;
const MOVING_SLOT_PAUSE_MS = 50;

function onOneServer({ send }: Adapter): Transport["send"] {
  const outcomeOf = (reply: Promise<unknown>): Promise<CommandOutcome> =>
    reply.then(
      (result) => ({ result }),
      (error) => ({ error }),
    );
  return (commands) => Promise.all(commands.map((each) => outcomeOf(send(each))));
}

function onCluster({ send }: Adapter, { sendTo, refresh }: ClusterAdapter): Transport["send"] {
  let refreshAt = 0;
  /** Neither library looks for a new master while its connection to the old one is only silent. */
  function suspectFailover(error: unknown): void {
    if (now() < refreshAt || isScriptMissing(error) || !isOutage(toUnavailable(error))) return;
    refreshAt = now() + REFRESH_EVERY_MS;
    refresh().catch(ignore);
  }
  return async (commands, request, master) => {
    const command = commands[0] as Command;
    for (;;) {
      try {
        const reply = master === undefined ? send(command) : sendTo(master, command);
        return [{ result: await unlessAborted(reply, request.signal) }];
      } catch (error) {
        suspectFailover(error);
        if (!isSlotMoving(error)) throw error;
      }
      await sleep(MOVING_SLOT_PAUSE_MS, request.signal);
    }
  };
}

export function overTcp(client: TcpClient): Transport {
  const adapter = "status" in client ? adaptIoRedis(client) : adaptNodeRedis(client);
  const { keyPrefix, cluster } = adapter;
  if (keyPrefix?.length) {
    throw new InvalidArgumentError(
      "redis",
      "has a `keyPrefix`, which edgelock cannot follow. Pass a client without one, and set the `prefix` option.",
    );
  }
  return {
    // On a cluster each command goes alone, so that a slow master holds up no other's calls.
    takesMany: !cluster,
    cache: "no-store",
    clock: new RemoteClock(),
    masters: cluster?.masters,
    send: cluster ? onCluster(adapter, cluster) : onOneServer(adapter),
  };
}
