import type { GuardKind } from "../../core/spaces.js";
import type { GuardKey } from "../../guards/keys.js";
import type { Call, Replies } from "../api.js";

export interface Typed {
  kind: GuardKind;
  key: string;
  name?: string | undefined;
  scope?: string | undefined;
}

export interface Finding {
  /** The request that found it. */
  which: Omit<Typed, "key" | "scope"> & { key: GuardKey; scope?: GuardKey | undefined };
  record: Replies["guards/peek"];
}

function asMeant(text: string): GuardKey {
  try {
    const parts: unknown = JSON.parse(text);
    if (Array.isArray(parts) && parts.length > 0 && parts.every((part) => typeof part !== "object"))
      return parts;
  } catch {
    // It is text.
  }
  return text.trim() || text;
}

/** A key may really have spaces round it, or look like a list. So it is tried as typed, and then as likely meant. */
export async function lookUp(call: Call, typed: Typed): Promise<Finding> {
  const record = await call("guards/peek", typed);
  const meant = {
    ...typed,
    key: asMeant(typed.key),
    name: typed.name?.trim(),
    scope: typed.scope && asMeant(typed.scope),
  };
  if (record.status !== "absent" || JSON.stringify(meant) === JSON.stringify(typed))
    return { which: typed, record };
  return { which: meant, record: await call("guards/peek", meant) };
}
