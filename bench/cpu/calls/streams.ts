/** Small chunks that are read to their end under a lock. */
import type { Workload, Workloads } from "../serve.js";

/** They start after a timer, as a model's answer would, so that they are not taken for a complete body. */
function smallChunks(count: number): ReadableStream<Uint8Array> {
  const encoder = new TextEncoder();
  let sent = 0;
  return new ReadableStream({
    start: () => new Promise((resolve) => setTimeout(resolve, 10)),
    pull: (stream) => (sent++ < count ? stream.enqueue(encoder.encode(`data: ${sent}\n\n`)) : stream.close()),
  });
}

async function drain(output: ReadableStream | Response): Promise<void> {
  const reader = (output instanceof Response ? output.body : output)?.getReader();
  while (reader && !(await reader.read()).done);
}

const streaming = (produce: () => ReadableStream | Response): Workload => ({
  call: async ({ locks, id }) => drain(await locks.withLock(id, produce)),
  bare: () => drain(produce()),
});

export const STREAMS: Workloads = {
  "stream, 2,000 chunks": streaming(() => smallChunks(2000)),
  "stream, 20,000 chunks": streaming(() => smallChunks(20_000)),
  "streamed Response, 2,000 chunks": streaming(() => new Response(smallChunks(2000))),
  "streamed Response, 20,000 chunks": streaming(() => new Response(smallChunks(20_000))),
};
