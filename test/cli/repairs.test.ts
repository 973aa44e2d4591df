import { expect, test } from "vitest";
import { cli, cliJson } from "../support/cli.js";
import { setUp } from "../support/site.js";

test("forget takes the token that peek showed, and spares a later record", async () => {
  const { site, locks } = await setUp();
  await locks.once("mail", () => "first");
  const [, token] = /token +(\d+)/.exec((await cli(site.env, "peek", "mail")).stdout) ?? [];
  await locks.forget("mail", { token });
  await locks.once("mail", () => "second");
  expect(await cli(site.env, "forget", "mail", "--token", token)).toMatchObject({
    status: 1,
    stdout: expect.stringContaining("another token"),
  });
  expect(await locks.peek("mail")).toMatchObject({ value: "second" });
});

test("release frees a multi-lock that stores neither names nor their number, once another of them holds up a caller", async () => {
  const { site, locks } = await setUp();
  const now = Date.now();
  for (const name of ["a", "b", "c"]) {
    const holder = `7 w 1 0 ${now} ${now + 60_000} #${"a".repeat(32)} ;`;
    await site.command("SET", `edgelock:lock:{${name}}`, `v1 7 0 \n${holder}\n\n`);
  }
  await site.command("ZADD", "edgelock:stuck:{all}", now + 60_000, "lock b");
  expect(await cliJson(site.env, "release", "a", "--token", 7)).toMatchObject({ names: ["a", "b", "c"] });
  expect((await locks.list()).locks).toEqual([]);
});
