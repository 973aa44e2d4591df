import { Wait } from "../acquire/wait.js";
import { MessagesMissedError } from "../core/errors.js";
import { clientOf, type Locks } from "../locks/create-locks.js";
import * as scripts from "../redis/scripts/objects.generated.js";
import { readInteger, readOptions, readSignal, refuse } from "../util/input.js";
import { type Poll, pollDelayMs } from "../util/poll.js";
import { sleep } from "../util/time.js";
import { encodeValue } from "../util/values.js";
import { readPage, sharedObject } from "./shared-object.js";
import { refuseSurplus, strictCalls } from "./strict-calls.js";

export interface TopicOptions {
  /**
   * How many of the latest messages are kept, within 75 MB: 1 to a million. Default: as last published, or else
   * 1,000.
   */
  retain?: number | string | undefined;
}

export interface Message<T> {
  id: string;
  value: T;
}

export interface Topic<T> {
  /** Returns the message's id. */
  publish(value: T): Promise<string>;
  /** The next messages after that id, or else the oldest: up to `limit` (1,000), and fewer if they are large. */
  read(options?: {
    after?: string | null | undefined;
    limit?: number | string | undefined;
  }): Promise<Message<T>[]>;
  /** Polls for messages after that id, after `"now"`, or else from the oldest. It ends when `signal` aborts. */
  subscribe(options?: {
    after?: string | null | undefined;
    signal?: AbortSignal | undefined;
  }): AsyncGenerator<Message<T>, void>;
}

const MOST_READ = 1000;

function readAfter(after: unknown): string {
  if (after === undefined || after === null) return "oldest";
  const id = typeof after === "string" ? after.trim() : "";
  return /^\d{1,15}-\d{1,15}$/.test(id)
    ? id
    : refuse("after", 'the id of a message (or "now", to subscribe)', after);
}

function missed(): never {
  throw new MessagesMissedError("The reader fell behind: the next message is no longer kept.");
}

/**
 * An ordered log of JSON messages that any number of readers follow at their own pace.
 *
 * @example
 * for await (const { value } of topic(locks, "orders").subscribe({ after: "now", signal })) show(value);
 */
export function topic<T = unknown>(
  locks: Locks,
  name: string,
  options?: TopicOptions,
  ...surplus: []
): Topic<T> {
  refuseSurplus("topic", surplus);
  const given = readOptions(options, ["retain"]).retain;
  const retain = given === undefined ? 0 : readInteger("retain", given, 1, 1e6);
  const stream = sharedObject(locks, name, { kind: "topic", space: "topic", suffixes: ["", "ledger"] });

  async function page(
    after: string,
    limit: number,
    options?: Pick<Poll, "signal" | "onSend">,
  ): Promise<{ next: string; messages: Message<T>[] }> {
    const { mark, items } = await stream.read(
      scripts.topicRead,
      { after, most: limit },
      { page: readPage<T>, missed },
      options,
    );
    return { next: mark, messages: items.map(([id, value]) => ({ id, value })) };
  }

  async function* follow(start: string, signal?: AbortSignal): AsyncGenerator<Message<T>, void> {
    const client = clientOf(locks);
    try {
      for (let after = start, idleMs = 0; ; ) {
        // Each poll has a wait of its own, since a subscription has no end.
        const wait = new Wait(client, { waitMs: client.defaults.waitMs, signal });
        const { next, messages } = await wait.throughOutages(async (poll) => ({
          value: await page(after, MOST_READ, poll),
        }));
        after = next;
        for (const message of messages) {
          signal?.throwIfAborted();
          yield message;
        }
        const sleepMs = messages.length > 0 ? 0 : pollDelayMs({ waitMs: 0, waitedMs: idleMs });
        idleMs = sleepMs && idleMs + sleepMs;
        await sleep(sleepMs, signal);
      }
    } catch (error) {
      if (!signal?.aborted || error !== signal.reason) throw error;
    }
  }

  const requests = strictCalls<Omit<Topic<T>, "subscribe">>({
    publish: async (value) =>
      stream.change(
        scripts.topicPublish,
        { retain: String(retain), value: encodeValue(value) },
        {
          published: (reply) => reply.text(),
        },
      ),
    async read(readFrom) {
      const { after, limit = MOST_READ } = readOptions(readFrom, ["after", "limit"]);
      return (await page(readAfter(after), readInteger("limit", limit, 1, MOST_READ))).messages;
    },
  });
  return {
    ...requests,
    subscribe(followFrom, ...surplus) {
      refuseSurplus("subscribe", surplus);
      const { after, signal } = readOptions(followFrom, ["after", "signal"]);
      return follow(after === "now" ? after : readAfter(after), readSignal(signal));
    },
  };
}
