import type { Input } from "./arguments.js";
import { CHECKS, type Finding } from "./checks.js";
import { connect } from "./connection.js";
import { EXIT, messageOf } from "./failure.js";
import { answer, table } from "./output.js";

const SKIPPED: Finding = { status: "skipped", detail: "It needs a connection." };

const failed = (error: unknown): Finding => ({ status: "failed", detail: messageOf(error) });

export async function doctor({ options }: Input): Promise<number> {
  const { locks, place } = connect(options);
  const checks: (Finding & { name: string })[] = [];
  const isCutOff = (): boolean => checks[0]?.status === "failed";
  for (const [name, check] of Object.entries(CHECKS)) {
    checks.push({ name, ...(isCutOff() ? SKIPPED : await check(locks).catch(failed)) });
  }
  const ok = checks.every(({ status }) => status !== "failed");
  const rows = checks.map(({ status, name, detail }) => [status, name, detail]);
  answer(options, { ok, checks }, [`The database at ${place}:`, "", ...table(rows)]);
  if (isCutOff()) return EXIT.unavailable;
  return ok ? EXIT.ok : EXIT.no;
}
