import { expect, test } from "vitest";
import { hang } from "./faults.js";
import { failure } from "./helpers.js";
import { startSite } from "./site.js";

test("a site refuses to count or harm a script that does not exist", async () => {
  const site = await startSite();
  expect(() => site.count("aquire")).toThrow("no script");
  expect(() => site.harm("aquire", hang)).toThrow("no script");
});

test("a request with an earlier token, or another site's, is neither served nor logged", async () => {
  const [site, other] = [await startSite(), await startSite()];
  const leftOver = [site.locks(), site.locks({ redis: site.client({ token: other.token }) })];
  site.changeToken();
  for (const locks of leftOver) expect(await failure(locks.inspect("a"))).toMatchObject({ reason: "auth" });
  await site.locks().inspect("a");
  expect(site.requests).toEqual(["inspect"]);
});
