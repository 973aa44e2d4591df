import luaparse from "luaparse";
import { expect, test } from "vitest";
import { codeOf, linker, readLua } from "../../scripts/lua-link.js";
import * as data from "../../src/redis/scripts/data.generated.js";
import * as guards from "../../src/redis/scripts/guards.generated.js";
import * as lock from "../../src/redis/scripts/lock.generated.js";
import * as metrics from "../../src/redis/scripts/metrics.generated.js";
import * as objects from "../../src/redis/scripts/objects.generated.js";
import * as survey from "../../src/redis/scripts/survey.generated.js";
import { sha1 } from "../../src/testing/engine.js";
import { startSite } from "../support/site.js";

const SUMS = `
local sums = { STEP = 2, calls = 0 }
local LOW, HIGH = -1, 10
local NAMES = { "one", "two" }
local function count() sums.calls = sums.calls + 1 end
function sums.next(value) count() return value + sums.STEP end
function sums.clamp(value) return math.max(LOW, math.min(value, HIGH - LOW)) end
function sums.name(index) return NAMES[index] end
function sums.factorial(value) return value < 2 and 1 or value * sums.factorial(value - 1) end
return sums
`;

function link(script, include = SUMS) {
  const files = { script: `local sums = require("include.sums")\n${script}`, "include/sums": include };
  return codeOf(linker((path) => files[path] ?? readLua(path))("script").pieces);
}

test.each([
  ["a function that keeps state", "sums.next(1) return sums.next(sums.calls) .. ''", "3"],
  ["negative constants", "return sums.clamp(99) .. ' ' .. sums.clamp(-5)", "11 -1"],
  ["a number beside `..`", "return sums.STEP .. sums.STEP", "22"],
  ["a function that calls itself", "return tostring(sums.factorial(4))", "24"],
  ["a function as a value", "return select(2, pcall(sums.name, 2))", "two"],
  [
    "a local with an include's name",
    "local function f(sums) return sums.name end return f({ name = 'own' })",
    "own",
  ],
  ["a name that is also private to an include", "local count = 5 return sums.next(count) .. ''", "7"],
  [
    "a local that is made from the one it hides",
    "do local a = 1 do local a = a + 1 return a .. '' end end",
    "2",
  ],
  ["uses in two branches", "if KEYS[1] then return sums.name(1) else return sums.name(2) end", "two"],
  [
    "a use in a later condition",
    "if KEYS[1] then return '' elseif sums.name(1) then return 'yes' end",
    "yes",
  ],
  [
    "a use that ends a loop",
    "local n = 0 repeat local m = n n = n + 1 until sums.next(m) > 4 return n .. ''",
    "4",
  ],
  ["text that looks like code", 'return "a  -- sums.name(1) \\" b" -- a comment', 'a  -- sums.name(1) " b'],
])("a linked script runs with %s", async (_, script, reply) => {
  const site = await startSite();
  expect(await site.command("EVAL", link(script), 0, 0, "nonce")).toBe(reply);
});

test("what a script never uses is left out", () => {
  expect(new Set(link("return sums.name(1)").match(/\bsums\w*/g))).toEqual(
    new Set(["sums_name", "sums__NAMES"]),
  );
});

test("what only one branch uses is defined in that branch", () => {
  expect(link("if KEYS[1] then return sums.name(1) end")).toContain(
    "if KEYS[1]then\nlocal function sums_name",
  );
});

test("what every turn of a loop uses is defined before the loop", () => {
  expect(link("while KEYS[1] do sums.name(1) end")).toMatch(/function sums_name.*while/s);
});

test("functions that call each other are refused", () => {
  const include =
    "local sums = {}\nfunction sums.a() sums.b() end\nfunction sums.b() sums.a() end\nreturn sums";
  expect(() => link("sums.a()", include)).toThrow("sums_a and sums_b use each other");
});

test("a free lock is granted before any of the queue's code is defined", () => {
  const [untilGranted, rest] = lock.acquire.parts.join("").split("return turn__grant()");
  expect(untilGranted).not.toMatch(/queue_|admission_|schedule_/);
  expect(rest).toContain("function queue_sweep");
});

const LUA_GLOBALS =
  /^(KEYS|ARGV|redis|string|table|math|error|i?pairs|next|pcall|select|to(number|string)|type|unpack)$/;

test.each(Object.entries({ ...data, ...guards, ...lock, ...metrics, ...objects, ...survey }))(
  "%s has its digest, and defines every name before it is read",
  (_, script) => {
    const source = script.parts.join("");
    expect(sha1(source)).toBe(script.sha);
    const globals = luaparse.parse(source, { scope: true }).globals.map(({ name }) => name);
    expect(globals.filter((name) => !LUA_GLOBALS.test(name))).toEqual([]);
  },
);
