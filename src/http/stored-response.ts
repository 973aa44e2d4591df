/** A response as a guard's payload, and back. */
import { base64ToUint8Array, concatUint8Arrays, uint8ArrayToBase64 } from "uint8array-extras";
import { ignore } from "../util/time.js";
import { MOST_VALUE_BYTES } from "../util/values.js";

export interface StoredResponse {
  status: number;
  headers: [string, string][];
  /** Base64. Absent if it was over the limit or could not be read. */
  body?: string | undefined;
}

/** Stops at the limit, since the stream may have no end. */
async function readBody(response: Response): Promise<string | undefined> {
  const reader = response.clone().body?.getReader();
  const chunks: Uint8Array[] = [];
  for (let size = 0; size <= MOST_VALUE_BYTES; ) {
    const chunk = (await reader?.read())?.value;
    if (!chunk) return uint8ArrayToBase64(concatUint8Arrays(chunks));
    chunks.push(chunk);
    size += chunk.length;
  }
  // Not awaited: a copy's cancellation settles only once the original has been read too.
  reader?.cancel().catch(ignore);
  return undefined;
}

/** Leaves the response readable. A cookie is a credential, and is never stored. */
export async function toPayload(response: Response): Promise<string> {
  const body = await readBody(response).catch(() => undefined);
  const headers = body === undefined ? [] : [...response.headers].filter(([name]) => name !== "set-cookie");
  return JSON.stringify({ status: response.status, headers, body } satisfies StoredResponse);
}

export function replayOf({ status, headers, body }: StoredResponse): Response {
  const replay = new Response(body ? base64ToUint8Array(body) : null, { status, headers });
  replay.headers.set("idempotent-replayed", "true");
  return replay;
}
