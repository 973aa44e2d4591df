/** Prepaid credits: a webhook tops them up, and a streamed generation pays one for each token. */
import type { Locks } from "edgelock";
import { type Inventory, inventory } from "edgelock/objects";
import { Webhook } from "svix";

const ESTIMATE = 100;

type Model = (signal: AbortSignal) => AsyncIterable<{ text: string; tokens: number }>;
type Context = { waitUntil(work: Promise<unknown>): void };

const creditsOf = (locks: Locks, team: string): Inventory =>
  inventory(locks, `credits:${team}`, { remember: "30d" });

/** It needs no guard, since `add` counts each payment once. */
export async function topUp(locks: Locks, secret: string, request: Request): Promise<Response> {
  const body = await request.text();
  try {
    new Webhook(secret).verify(body, Object.fromEntries(request.headers));
  } catch {
    return new Response("The signature is wrong.", { status: 401 });
  }
  const payment = JSON.parse(body) as { id: string; team: string; credits: number };
  await creditsOf(locks, payment.team).add(payment.id, payment.credits);
  return new Response(null, { status: 204 });
}

export async function generate(locks: Locks, team: string, model: Model, ctx: Context): Promise<Response> {
  const credits = creditsOf(locks, team);
  const id = crypto.randomUUID();
  // If this process is killed, the estimate goes back in five minutes. The hold must outlast the longest answer.
  const { status } = await credits.reserve(id, { units: ESTIMATE, ttl: "5min" });
  if (status !== "reserved") return new Response("You are out of credits.", { status: 402 });

  const readerLeft = new AbortController();

  // It never waits for the reader, who may have gone without a word.
  async function write(output: ReadableStreamDefaultController<string>): Promise<void> {
    let cost = 0;
    try {
      for await (const { text, tokens } of model(readerLeft.signal)) {
        cost += tokens;
        if (readerLeft.signal.aborted) break;
        output.enqueue(text);
      }
    } finally {
      const sale = await credits.confirm(id, { units: cost });
      // The team cannot cover the overrun, so it pays what was held.
      if (sale.status === "sold-out") await credits.confirm(id);
    }
    if (!readerLeft.signal.aborted) output.close();
  }

  const answer = new ReadableStream<string>({
    start: (output) => ctx.waitUntil(write(output).catch((error) => output.error(error))),
    cancel: () => readerLeft.abort(),
  });
  return new Response(answer.pipeThrough(new TextEncoderStream()));
}
