import { once } from "node:events";
import { createServer } from "node:http";
import { MockLanguageModelV3 } from "ai/test";
import { nodeHandler } from "edgelock/node";
import { expect, onTestFinished, test, vi } from "vitest";
import { answer } from "../../examples/workers/ai-sdk-chat.js";
import { gate, untilFree } from "../support/helpers.js";
import { setUp } from "../support/site.js";

const usage = { inputTokens: { total: 1 }, outputTokens: { total: 2 } };
const says = (delta) => ({ type: "text-delta", id: "t", delta });
const ENDING = [
  says("lo"),
  { type: "text-end", id: "t" },
  { type: "finish", finishReason: { unified: "stop" }, usage },
];

/** Serves the recipe with a model that says "Hel", and then its `ending` once `rest` is opened. */
async function serveChat(ending) {
  const { locks } = await setUp();
  const [rest, closed] = [gate(), gate()];
  async function* parts(signal) {
    yield* [{ type: "text-start", id: "t" }, says("Hel")];
    await rest.opened;
    signal.throwIfAborted();
    yield* ending;
  }
  const model = new MockLanguageModelV3({
    doStream: async ({ abortSignal }) => ({ stream: ReadableStream.from(parts(abortSignal)) }),
  });
  const server = createServer(
    nodeHandler(async (request) => answer(locks, model, "chat", await request.text())),
  );
  server.once("request", (_, res) => res.on("close", closed.open));
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  const ask = (body) => fetch(`http://127.0.0.1:${server.address().port}`, { method: "POST", body });
  const lastPrompt = () => model.doStreamCalls.at(-1).prompt.map(({ content }) => content[0].text);
  return { locks, ask, rest, closed, lastPrompt };
}

test("the answer is saved after its reader has left, and the chat is locked until then", async () => {
  const { locks, ask, rest, closed, lastPrompt } = await serveChat(ENDING);
  const reader = (await ask("Hi")).body.getReader();
  await reader.read();
  await reader.cancel();
  await closed.opened;
  expect((await ask("Too soon")).status).toBe(409);
  rest.open();
  await untilFree(locks, "chat");
  expect(await (await ask("More")).text()).toBe("Hello");
  expect(lastPrompt()).toEqual(["Hi", "Hello", "More"]);
  await untilFree(locks, "chat");
});

test("half an answer from a model that failed is not saved", async () => {
  const logged = vi.spyOn(console, "error").mockImplementation(() => {});
  onTestFinished(() => logged.mockRestore());
  const { locks, ask, rest, lastPrompt } = await serveChat([
    { type: "error", error: new Error("Overloaded") },
  ]);
  rest.open();
  for (const question of ["Hi", "Again"]) {
    await (await ask(question)).text();
    await untilFree(locks, "chat");
  }
  expect(lastPrompt()).toEqual(["Again"]);
});
