/** A hold as one string, for carrying it to another process: an HTTP lease, a ticket or a heartbeat's secret. */
import { base64ToString, stringToBase64 } from "uint8array-extras";
import { InvalidArgumentError } from "../errors.js";
import { readInteger } from "../util/input.js";
import { GUARD_SPACES, type Hold } from "./hold.js";
import { readName, readShare, readTtl } from "./options.js";

export type HandleKind = "lease" | "ticket" | "claim";

export function toHandle(kind: HandleKind, hold: Hold): string {
  const { id, token, space, name, ttlMs, mode, limit, permits } = hold;
  const fields = JSON.stringify([id, token, space, name, ttlMs, mode, limit, permits]);
  return `${kind}1.${stringToBase64(fields, { urlSafe: true })}`;
}

function decode(kind: HandleKind, handle: string): Hold | undefined {
  const [, encoded = ""] = new RegExp(`^${kind}1\\.([\\w-]+)$`).exec(handle.trim()) ?? [];
  const [id, token, space, name, ttl, mode, limit, permits] = JSON.parse(base64ToString(encoded));
  const spaces: readonly string[] = kind === "claim" ? GUARD_SPACES : ["lock"];
  if (typeof id !== "string" || !/^[0-9a-f]{32}$/.test(id) || !spaces.includes(space)) return undefined;
  const share = readShare(limit ? { limit, permits } : { mode });
  return {
    id,
    token: readInteger("token", token, 1),
    space,
    name: readName(name),
    ttlMs: readTtl(ttl),
    ...share,
  };
}

/** A handle comes from outside, so each field is checked like any other input. */
export function fromHandle(kind: HandleKind, handle: string, argument: string = kind): Hold {
  try {
    const hold = decode(kind, handle);
    if (hold) return hold;
  } catch {
    // The details would quote the handle, which is a secret.
  }
  throw new InvalidArgumentError(
    argument,
    `is not a ${kind} that edgelock issued. Pass the whole string, unchanged.`,
  );
}

/** For the calls that keep a hold alive, whether it is a lock's or a guard's. */
export const fromLeaseOrClaim = (handle: string): Hold =>
  fromHandle(/^\s*claim/.test(handle) ? "claim" : "lease", handle, "lease");
