import { expect, test } from "vitest";
import { assertAgree, declaredIn } from "../../scripts/lua-arguments.js";
import { codeOf, linker, readLua } from "../../scripts/lua-link.js";
import { encodeArgs } from "../../src/redis/script.js";
import { startSite } from "../support/site.js";

const header = (...lines) => `-- ARGS     ${lines.join("\n--          ")}\n`;

test("each type of argument reaches Lua under its name", async () => {
  const site = await startSite();
  const declared = header("label: text", "ttl_ms: number  a note", "fair: flag", "ids: list");
  const code = 'return { ARGS.label, ARGS.ttl_ms + 1, ARGS.fair and "yes", table.concat(ARGS.ids, "+") }';
  const { pieces } = linker((path) => (path === "a" ? declared + code : readLua(path)))("a");
  const sent = encodeArgs(
    { args: ["label", "ttlMs", "fair", "ids"] },
    { ids: ["a", "b"], fair: true, ttlMs: 5, label: "7" },
  );
  expect(await site.command("EVAL", codeOf(pieces), 0, ...sent, 0, "nonce")).toEqual(["7", 6, "yes", "a+b"]);
});

test.each([
  [["ttl: number"], "return ARGS.ttl + ARGS.wait", "reads wait without declaring it"],
  [["ttl: number"], "return 1", "declares ttl without reading it"],
  [["ttl: number", "ttl: text"], "return ARGS.ttl", "declares ttl twice"],
  [["ids: list", "ttl: number"], "return ARGS.ids[ARGS.ttl]", "a list that is not last"],
  [["ttl: integer"], "return ARGS.ttl", "with a type of"],
])("%j with `%s` fails the build", (lines, code, problem) => {
  expect(() => assertAgree("a.lua", declaredIn(header(...lines)), code)).toThrow(problem);
});
