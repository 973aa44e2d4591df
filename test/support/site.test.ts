import { expect, test } from "vitest";
import { hang } from "./faults.js";
import { startSite } from "./site.js";

test("a site refuses to count or harm a script that does not exist", async () => {
  const site = await startSite();
  expect(() => site.count("aquire")).toThrow("no script");
  expect(() => site.harm("aquire", hang)).toThrow("no script");
});
