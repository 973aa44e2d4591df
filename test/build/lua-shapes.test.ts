import { expect, test } from "vitest";
import { assertPortable } from "../../scripts/lua-shapes.js";

test.each(["token = fits and proposed or token", "turn, ahead.turns = {}, 1", "a, b, list[1] = 1, 2, 3"])(
  "the generator refuses `%s`",
  (line) => expect(() => assertPortable("a.lua", `local x\n${line}\n`)).toThrow(line),
);

test.each([
  "local token = fits and proposed or token",
  "a = fits and b or c",
  "a, b = 1, 2",
  "t.a, t.b = 1, 2",
])("and takes `%s`", (line) => expect(() => assertPortable("a.lua", line)).not.toThrow());
