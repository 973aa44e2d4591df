/**
 * A begun transaction as one string, for a server that remembers nothing between its two requests. It holds the
 * values as they were read, since the commit must find them unchanged.
 */
import { base64ToUint8Array, stringToBase64, uint8ArrayToString } from "uint8array-extras";
import { readAnyKey } from "../guards/keys.js";
import { fromHandle, type HandleKind, LEASE, readHandle, toHandle } from "../store/handle.js";
import type { Hold } from "../store/hold.js";
import { namesOf } from "../store/spec.js";
import { readInteger, readPeriod } from "../util/input.js";
import type { Found } from "./draft.js";
import type { Once } from "./once.js";

export interface CarriedTransaction {
  hold: Hold;
  /** The time of the grant, by Redis's clock. */
  grantedAt: number;
  once: Once | undefined;
  found: Map<string, Found>;
}

const TRANSACTION: HandleKind = { ...LEASE, name: "transaction" };

/** The mark tells empty text from none, and keeps the decoder from dropping a byte order mark. */
const toField = (text: string | null): string =>
  text === null ? "" : stringToBase64(`=${text}`, { urlSafe: true });

function fromField(field: string | undefined): Found {
  if (field === undefined) throw new Error("The handle is cut short.");
  const bytes = base64ToUint8Array(field);
  return { text: field ? uint8ArrayToString(bytes).slice(1) : null, bytes: bytes.length - 1 };
}

export function toTransactionHandle({ hold, grantedAt, once, found }: CarriedTransaction): string {
  const texts = namesOf(hold.name).map((key) => found.get(key)?.text ?? null);
  // These come last, so that a handle which is cut short never reads as one with other values.
  const facts = JSON.stringify([grantedAt, once?.name, once?.keepMs, once?.details]);
  return [toHandle(TRANSACTION, hold), ...[...texts, facts].map(toField)].join(".");
}

export const fromTransactionHandle = (handle: string): CarriedTransaction =>
  readHandle(TRANSACTION, TRANSACTION.name, () => {
    const [kind, encoded, ...fields] = handle.trim().split(".", 1000);
    const hold = fromHandle(TRANSACTION, `${kind}.${encoded}`);
    const keys = namesOf(hold.name);
    const [grantedAt, name, keepMs, details] = JSON.parse(fromField(fields[keys.length]).text ?? "");
    return {
      hold,
      grantedAt: readInteger("grantedAt", grantedAt, 0),
      once:
        name === null
          ? undefined
          : {
              name: readAnyKey(name),
              keepMs: readPeriod("remember", `${keepMs}ms`),
              stepMs: 0,
              details: /^[0-9a-f]{32}$/.exec(details)?.[0] ?? "",
            },
      found: new Map(keys.map((key, index) => [key, fromField(fields[index])])),
    };
  });
