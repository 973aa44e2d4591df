/** SHA-256 in hex, by the cheapest way that the platform has. Web Crypto itself hashes only whole buffers. */
import { uint8ArrayToHex } from "uint8array-extras";
import { isOnWorkers } from "../../core/platform.js";
import { sha256 } from "../../util/ids.js";
import { bytesOf, joined } from "../chunks.js";

interface NodeHash {
  update(bytes: Uint8Array): NodeHash;
  digest(encoding: "hex"): string;
}

type DigestStream = new (algorithm: string) => WritableStream<Uint8Array> & { digest: Promise<ArrayBuffer> };

/** Looked up and not imported, since other platforms have no such module. Their `process` may throw if it is used. */
function nodeHash(): NodeHash | undefined {
  if (isOnWorkers() || "EdgeRuntime" in globalThis) return undefined;
  return Reflect.get(globalThis, "process")?.getBuiltinModule?.("node:crypto")?.createHash("sha256");
}

export const hashOf = (bytes: Uint8Array): string | Promise<string> =>
  nodeHash()?.update(bytes).digest("hex") ?? sha256(bytes as Uint8Array<ArrayBuffer>);

/** Each chunk is used up before the next is asked for. */
export async function hashOfChunks(chunks: Iterable<Uint8Array>): Promise<string> {
  const hash = nodeHash();
  if (hash) {
    for (const chunk of chunks) hash.update(chunk);
    return hash.digest("hex");
  }
  const WorkersStream: DigestStream | undefined = Reflect.get(crypto, "DigestStream");
  if (!WorkersStream) return sha256(joined(Array.from(chunks, bytesOf)));
  const stream = new WorkersStream("SHA-256");
  const writer = stream.getWriter();
  for (const chunk of chunks) await writer.write(chunk);
  await writer.close();
  return uint8ArrayToHex(new Uint8Array(await stream.digest));
}
