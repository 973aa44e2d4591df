import { sleep } from "./helpers.js";

export const bytes = (text) => new TextEncoder().encode(text);

/** Yields "0", "1" and so on, with a pause before each. */
export async function* counting(count, pauseMs = 1000) {
  for (let index = 0; index < count; index++) yield await sleep(pauseMs, bytes(String(index)));
}

export const streamOf = (generator) => ReadableStream.from(generator);

/** Each form in which a callback can return work that goes on, and how its caller iterates it. */
export const OUTPUTS = [
  {
    form: "a Response",
    wrap: (source) => new Response(streamOf(source)),
    chunks: ({ body }) => body.values(),
  },
  { form: "a ReadableStream", wrap: streamOf, chunks: (stream) => stream.values() },
  { form: "an async generator", wrap: (source) => source, chunks: (generator) => generator },
];

/** The text so far, and the error that ended it, if one did. */
export async function readAll(chunks) {
  let text = "";
  try {
    for await (const chunk of chunks) text += new TextDecoder().decode(chunk);
    return { text };
  } catch (error) {
    return { text, error };
  }
}
