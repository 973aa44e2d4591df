import { createHash } from "node:crypto";
import { KEY_LOCKING_FLAG } from "../redis/script.js";

/** Runs one Redis command. It rejects with Redis's own error text. */
export type Engine = (command: string[]) => Promise<unknown>;

/** The digest that Redis knows a script by. */
export const sha1 = (source: string): string => createHash("sha1").update(source).digest("hex");

/** Lets an engine accept Upstash's key-locking flag: strips the line, and maps the digest that it changes. */
export function acceptingKeyLockingFlag(engine: Engine): Engine {
  const plainDigests = new Map<string, string>();

  function stripFlag(source: string): string {
    if (!source.startsWith(KEY_LOCKING_FLAG)) return source;
    const plain = source.slice(KEY_LOCKING_FLAG.length);
    plainDigests.set(sha1(source), sha1(plain));
    return plain;
  }

  return async (command) => {
    const [name = "", first = "", ...rest] = command;
    switch (`${name} ${/^script$/i.test(name) ? first : ""}`.trim().toUpperCase()) {
      case "EVAL":
        return engine([name, stripFlag(first), ...rest]);
      case "EVALSHA":
        return engine([name, plainDigests.get(first) ?? first, ...rest]);
      case "SCRIPT LOAD":
        await engine([name, first, ...rest.map(stripFlag)]);
        return sha1(rest[0] ?? "");
      default:
        return engine(command);
    }
  };
}
