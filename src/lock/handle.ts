/** A hold as one string, for carrying it to another process: an HTTP lease, a ticket or a heartbeat's secret. */
import { InvalidArgumentError } from "../errors.js";
import { readInteger } from "../util/input.js";
import type { Hold } from "./hold.js";
import { readName, readShare, readTtl } from "./options.js";

export type HandleKind = "lease" | "ticket" | "claim";

export function toHandle(kind: HandleKind, hold: Hold): string {
  const fields = [
    hold.id,
    hold.token,
    hold.space,
    hold.name,
    hold.ttlMs,
    hold.mode,
    hold.limit,
    hold.permits,
  ];
  const bytes = new TextEncoder().encode(JSON.stringify(fields));
  return `${kind}1.${btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""))}`;
}

function decode(kind: HandleKind, handle: string): Hold | undefined {
  const [tag, encoded = ""] = handle.trim().split(".");
  const bytes = Uint8Array.from(atob(encoded), (character) => character.charCodeAt(0));
  const [id, token, space, name, ttl, mode, limit, permits] = JSON.parse(new TextDecoder().decode(bytes));
  const isWellFormed = tag === `${kind}1` && typeof id === "string" && /^[0-9a-f]{32}$/.test(id);
  if (!isWellFormed || !(kind === "claim" ? /^(once|flight|webhook|request)$/ : /^lock$/).test(space)) return;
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
export function fromHandle(kind: HandleKind, handle: string): Hold {
  try {
    const hold = decode(kind, handle);
    if (hold) return hold;
  } catch {
    // The details would quote the handle, which is a secret.
  }
  throw new InvalidArgumentError(
    kind,
    `is not a ${kind} that edgelock issued. Pass the whole string, unchanged.`,
  );
}
