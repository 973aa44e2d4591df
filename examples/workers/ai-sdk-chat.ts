/** A chat on the AI SDK that takes one turn at a time, and saves the answer even if its reader has left. */
import { type LanguageModel, type ModelMessage, streamText } from "ai";
import { fenced, type Lease, type Locks } from "edgelock";

export async function answer(locks: Locks, model: LanguageModel, chat: string, question: string) {
  async function takeTurn(lease: Lease) {
    const data = fenced(lease);
    const history = (await data.get<ModelMessage[]>(chat)) ?? [];
    const messages: ModelMessage[] = [...history, { role: "user", content: question }];
    const result = streamText({ model, messages, abortSignal: lease.signal });

    async function save(): Promise<void> {
      // Awaiting this reads the model to its end, with or without the client.
      if ((await result.finishReason) === "error") throw new Error("The model failed.");
      await data.set(chat, [...messages, ...(await result.response).messages]);
    }
    lease.holdUntil(save());
    return result;
  }

  // The Response is made outside the lock, so that its reader's leaving does not abort `lease.signal`.
  return (await locks.withLock(chat, takeTurn, { wait: "1s" })).toTextStreamResponse();
}
