/** A transaction's first request: the wait for its lock, whose grant brings the values. */

import { type Answer, waitForGrant } from "../acquire/attempt.js";
import type { LockRequest } from "../acquire/options.js";
import type { Line } from "../acquire/same-tick.js";
import type { Client } from "../client/client.js";
import { InvalidArgumentError } from "../core/errors.js";
import type { Stored } from "../guards/stored-values.js";
import type { Reply } from "../redis/reply.js";
import * as scripts from "../redis/scripts/data.generated.js";
import type { Grant } from "../store/hold.js";
import { pollArgs, refusalReaders } from "../store/queue-poll.js";
import { describeName, namesOf } from "../store/spec.js";
import { lost, readGrant } from "../store/wire.js";
import { newId } from "../util/ids.js";
import { merged } from "../util/merged.js";
import { type Found, MOST_TRANSACTION_BYTES } from "./draft.js";
import { onceIsRunning, readStored, transactionCall } from "./wire.js";

export interface Begun extends Grant {
  /** The value of each key, or why the transaction cannot go on and must give the lock back. */
  found: Map<string, Found> | InvalidArgumentError;
}

function readFound(reply: Reply, keys: string[], separator: string): Begun["found"] {
  const [otherType, totalBytes] = [keys[reply.integer() - 1], reply.integer()];
  if (otherType !== undefined) {
    return new InvalidArgumentError(
      "keys",
      `has ${describeName(otherType)}, which holds another Redis type than a string.`,
    );
  }
  if (totalBytes > MOST_TRANSACTION_BYTES) {
    return new InvalidArgumentError(
      "keys",
      `hold ${totalBytes} bytes, and a transaction takes 2 MiB in all.`,
    );
  }
  const fields = reply.remainder().split(separator);
  return new Map(
    keys.map((key, index) => {
      const field = fields[index + 1] ?? "";
      const bytes = Number.parseInt(field, 10);
      if (Number.isNaN(bytes)) throw new Error("The reply lacks a value");
      return [key, { bytes, text: bytes < 0 ? null : field.slice(field.indexOf(" ") + 1) }];
    }),
  );
}

/** Resolves to the record of the `once` key instead, if that is done. */
export function begin(
  client: Client,
  request: LockRequest,
  once?: string,
  line?: Line,
): Promise<Begun | Stored> {
  const db = client.store.database("transaction");
  const { spec } = request;
  return waitForGrant<Stored, Begun>(client, request, {
    canStartOver: true,
    line,
    ask(attempt, poll) {
      const args = merged(pollArgs(db, request, attempt, poll), {
        mostBytes: MOST_TRANSACTION_BYTES,
        separator: newId(),
      });
      return db.run<Answer<Stored, Begun>, typeof args & { hasOnce: boolean }>(
        scripts.begin,
        transactionCall(db, args, once, poll),
        merged(refusalReaders(spec, attempt), {
          held: (reply: Reply) =>
            merged(readGrant(reply, merged(spec, { id: attempt.id })), {
              found: readFound(reply, namesOf(spec.name), args.separator),
            }),
          stored: (reply: Reply) => ({ outcome: readStored(reply), isReplay: true }),
          running(reply: Reply) {
            throw onceIsRunning(reply, once);
          },
          lost,
        }),
      );
    },
  });
}
