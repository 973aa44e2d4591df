import { expect, test } from "vitest";
import { cli, cliJson } from "../support/cli.js";
import { answer } from "../support/faults.js";
import { isRealRedis, startSite } from "../support/site.js";

const withStatus = ({ checks }, status) =>
  checks.filter((check) => check.status === status).map(({ name }) => name);

function answerWhen(site, text, fault) {
  site.harm("*", (forward, { body }) => (body.includes(text) ? fault() : forward()), 99);
}

test.for([true, false])(
  "passes a sound database, and leaves no lasting key (flag: %s)",
  async (acceptsFlag) => {
    const site = await startSite({ acceptsFlag });
    const report = await cliJson(site.env, "doctor");
    expect(withStatus(report, "ok")).toEqual(
      expect.arrayContaining(["credentials", "round trip", "scripts", "clock", "stack", "lock"]),
    );
    expect(report.ok).toBe(true);
    for (const key of await site.command("KEYS", "*")) {
      expect(Number(await site.command("PTTL", key))).toSatisfy((ms) => ms > 0 && ms < 61_000);
    }
  },
);

test.runIf(isRealRedis)("fails when eviction is on", async () => {
  const site = await startSite();
  await site.command("CONFIG", "SET", "maxmemory-policy", "volatile-lru");
  expect(await cli(site.env, "doctor")).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(/failed +eviction/),
  });
});

test("says so when it cannot tell about eviction", async () => {
  const site = await startSite();
  answerWhen(site, "INFO", answer(400, { error: "ERR unknown command" }));
  const report = await cliJson(site.env, "doctor");
  expect([report.ok, withStatus(report, "unknown")]).toEqual([true, ["eviction"]]);
});

test("names the assumption that fails", async () => {
  const site = await startSite();
  answerWhen(site, "local unpacked", answer(400, { error: "ERR user_script:3: registry overflow" }));
  const report = await cliJson(site.env, "doctor");
  expect([report.ok, withStatus(report, "failed")]).toEqual([false, ["stack"]]);
});

test("goes no further than a wrong token", async () => {
  const site = await startSite();
  const { status, stdout } = await cli({ ...site.env, UPSTASH_REDIS_REST_TOKEN: "wrong" }, "doctor");
  expect([status, site.requests.length]).toEqual([69, 1]);
  expect(stdout).toMatch(/failed +credentials +Redis refused the token/);
});
