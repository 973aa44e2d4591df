/** The forms of output that work can return, and the ways in which a caller can take them. */

const bytes = (text) => new TextEncoder().encode(text);
const textOf = (chunk) => new TextDecoder().decode(chunk);

/** Gives "a" at once, and then "z" or a failure. It cannot end, even if it is cancelled, until `mayEnd`. */
export function source({ mayEnd, onCancel }, failure) {
  async function* chunks() {
    try {
      yield bytes("a");
      await mayEnd;
      if (failure) throw failure;
      yield bytes("z");
    } finally {
      await mayEnd;
    }
  }
  const generator = chunks();
  const close = generator.return.bind(generator);
  return Object.assign(generator, {
    return() {
      onCancel();
      return close();
    },
  });
}

export function streamOf(generator) {
  async function pull(controller) {
    const { done, value } = await generator.next();
    if (done) controller.close();
    else controller.enqueue(value);
  }
  return new ReadableStream({ pull, cancel: () => generator.return() });
}

export function responseOf(value) {
  if (value instanceof Response) return value;
  if (value instanceof ReadableStream) return new Response(value);
  return value[Symbol.asyncIterator] ? new Response(streamOf(value)) : Response.json(value);
}

const chunksOf = (output) => (output.body ?? output)[Symbol.asyncIterator]();

async function readRest(chunks) {
  let text = "";
  for await (const chunk of chunks) text += textOf(chunk);
  return text;
}

// Each of these does what a caller can do while the work is still running. `got` is what it has in the end.

export const takeValue = (value) => ({ got: value });

export const readToEnd = (output) => ({ got: readRest(chunksOf(output)) });

export async function leaveEarly(output) {
  const chunks = chunksOf(output);
  const { value } = await chunks.next();
  return { got: chunks.return().then(() => textOf(value)) };
}

export const ignore = () => ({ got: "nothing" });
