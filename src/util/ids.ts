import { stringToUint8Array, uint8ArrayToHex } from "uint8array-extras";

/** 32 hex digits. The Lua scripts rely on that width. */
export const newId = (): string => crypto.randomUUID().replaceAll("-", "");

export async function sha256(content: string | BufferSource): Promise<string> {
  const bytes = typeof content === "string" ? stringToUint8Array(content) : content;
  return uint8ArrayToHex(new Uint8Array(await crypto.subtle.digest("SHA-256", bytes)));
}

/** The id that stands for these JSON values, wherever and whenever it is worked out. */
export const idFor = async (...values: unknown[]): Promise<string> =>
  (await sha256(JSON.stringify(values))).slice(0, 32);
