import { expect, test } from "vitest";
import { cli } from "../support/cli.js";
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
