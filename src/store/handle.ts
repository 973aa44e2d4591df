/** A hold as one string, for carrying it to another process: an HTTP lease, a ticket or a heartbeat's secret. */
import { base64ToString, stringToBase64 } from "uint8array-extras";
import { InvalidArgumentError } from "../core/errors.js";
import { readInteger } from "../util/input.js";
import type { Hold } from "./hold.js";
import { namesOf, readSpec } from "./spec.js";

export interface HandleKind {
  name: string;
  /** The only spaces that such a handle may act in. */
  spaces: readonly string[];
}

export const LEASE: HandleKind = { name: "lease", spaces: ["lock"] };
export const TICKET: HandleKind = { ...LEASE, name: "ticket" };

export function toHandle(kind: HandleKind, hold: Hold): string {
  const { id, token, space, name, ttlMs, mode, limit, permits, hasDefaultTtl, waitedMs, details } = hold;
  const spec = [space, name, ttlMs, mode, limit, permits, hasDefaultTtl];
  const fields = JSON.stringify([
    id,
    token,
    ...spec,
    waitedMs && Math.round(waitedMs),
    ...(details ? [details] : []),
  ]);
  return `${kind.name}1.${stringToBase64(fields, { urlSafe: true })}`;
}

function decode(kind: HandleKind, handle: string): Hold | undefined {
  const [, encoded = ""] = new RegExp(`^${kind.name}[12]\\.([\\w-]+)$`).exec(handle.trim()) ?? [];
  const [id, token, space, name, ttl, mode, limit, permits, hasDefaultTtl, waitedMs, details] = JSON.parse(
    base64ToString(encoded),
  );
  if (typeof id !== "string" || !/^[0-9a-f]{32}$/.test(id) || !kind.spaces.includes(space)) return undefined;
  const sharing = limit ? { limit, permits } : { mode };
  const spec = readSpec(space, name, { ...sharing, ttl, hasDefaultTtl: hasDefaultTtl === true });
  // A guard's scripts find their keys by position, and its claim has one name.
  if (space !== "lock" && namesOf(spec.name).length > 1) return undefined;
  const wait = typeof waitedMs === "number" && { waitedMs: readInteger("waitedMs", waitedMs, 0) };
  const input = typeof details === "string" && /^[0-9a-f]{32}$/.test(details) && { details };
  return { ...spec, ...wait, ...input, id, token: readInteger("token", token, 1) };
}

/** A handle comes from outside, so `read` checks each field like any other input. */
export function readHandle<T>(kind: HandleKind, argument: string, read: () => T | undefined): T {
  try {
    const contents = read();
    if (contents) return contents;
  } catch {
    // The details would quote the handle, which is a secret.
  }
  throw new InvalidArgumentError(
    argument,
    `is not a ${kind.name} that edgelock issued. Pass the whole string, unchanged.`,
  );
}

export const fromHandle = (kind: HandleKind, handle: string, argument = kind.name): Hold =>
  readHandle(kind, argument, () => decode(kind, handle));
