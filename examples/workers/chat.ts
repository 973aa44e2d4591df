/** A chat that streams each answer, and takes one turn at a time. */
import { env } from "cloudflare:workers";
import { createLocks, fenced, type Lease, LockBusyError } from "edgelock";
import { Hono } from "hono";

const locks = createLocks({ env });

async function takeTurn(lease: Lease, chat: string, question: string): Promise<Response> {
  const data = fenced(lease);
  const history = (await data.get<object[]>(chat)) ?? [];
  const messages = [...history, { role: "user", content: question }];

  const body = JSON.stringify({ messages });
  const model = await fetch(env.MODEL_URL, { method: "POST", body, signal: lease.signal });
  if (!model.ok || !model.body) return new Response("The model did not answer.", { status: 502 });

  let answer = "";
  const saving = new TransformStream<string, string>({
    transform(text, output) {
      answer += text;
      output.enqueue(text);
    },
    // This runs before the stream ends, so the lock is still held.
    flush: () => data.set(chat, [...messages, { role: "assistant", content: answer }]),
  });
  const text = model.body.pipeThrough(new TextDecoderStream()).pipeThrough(saving);
  return new Response(text.pipeThrough(new TextEncoderStream()));
}

export default new Hono().post("/chats/:id", async (c) => {
  const chat = `chat:${c.req.param("id")}`;
  const question = await c.req.text();
  try {
    return await locks.withLock(chat, (lease) => takeTurn(lease, chat, question), { wait: 0 });
  } catch (error) {
    if (error instanceof LockBusyError) return c.text("Wait for the last answer to end.", 409);
    throw error;
  }
});
