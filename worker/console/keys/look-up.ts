import type { GuardKind } from "../../../src/core/spaces.js";
import type { GuardKey } from "../../../src/guards/keys.js";
import type { Call, Replies } from "../api.js";
import { decodeEndpoint, splitWebhookName } from "./webhook-name.js";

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
function readingsOf(typed: Typed): Finding["which"][] {
  const { kind, key, scope } = typed;
  const name = typed.name?.trim();
  const meant = { kind, key: asMeant(key), name, scope: scope && asMeant(scope) };
  if (kind !== "webhook") return [typed, meant];
  const pasted = splitWebhookName(key.trim());
  if (!name) return pasted ? [{ kind, ...pasted }] : [];
  const endpoint = decodeEndpoint(name);
  const isOfEndpoint = pasted?.name === name || pasted?.name === endpoint;
  return [
    typed,
    meant,
    { ...meant, name: endpoint },
    ...(pasted && isOfEndpoint ? [{ kind, ...pasted }] : []),
  ];
}

/** The list shows a request's claim by a hash, from which its scope and key cannot be had. */
async function lookUpListed(call: Call, typed: Typed): Promise<Finding> {
  const name = typed.key.trim();
  const { locks } = await call("locks/inspect-many", { targets: [{ kind: typed.kind, name }] });
  const holder = locks[0]?.holders[0];
  if (!holder)
    throw new Error("No running claim has that name. To find a finished request, give its scope and key.");
  return { which: { kind: typed.kind, key: name }, record: { status: "running", name, ...holder } };
}

export async function lookUp(call: Call, typed: Typed): Promise<Finding> {
  if (typed.kind === "request" && !typed.scope) return lookUpListed(call, typed);
  const readings = new Map(readingsOf(typed).map((which) => [JSON.stringify(which), which]));
  let finding: Finding | undefined;
  for (const which of readings.values()) {
    finding = { which, record: await call("guards/peek", which) };
    if (finding.record.status !== "absent") break;
  }
  if (!finding) throw new Error("Give the guard's name, or paste a whole name from the list of locks.");
  return finding;
}
