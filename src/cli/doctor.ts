import { clientOf } from "../locks/create-locks.js";
import type { Input } from "./arguments.js";
import { type Finding, LOCK_CHECKS, SERVER_CHECKS, type Server } from "./checks.js";
import { connect } from "./connection.js";
import { EXIT, messageOf } from "./failure.js";
import { answer, table } from "./output.js";

const SKIPPED: Finding = { status: "skipped", detail: "It needs a connection." };

const failed = (error: unknown): Finding => ({ status: "failed", detail: messageOf(error) });

type Checked = Finding & { name: string; master?: string | undefined };

async function checkServer(server: Server): Promise<Checked[]> {
  const checks: Checked[] = [];
  for (const [name, check] of Object.entries(SERVER_CHECKS)) {
    const finding = checks[0]?.status === "failed" ? SKIPPED : await check(server).catch(failed);
    checks.push({ name, master: server.db.masters[server.master], ...finding });
  }
  return checks;
}

export async function doctor({ options }: Input): Promise<number> {
  const { locks, place } = await connect(options);
  const db = clientOf(locks).store.database("doctor");
  const servers = Array.from({ length: db.masters.length || 1 }, (_, master) => checkServer({ db, master }));
  const checks = (await Promise.all(servers)).flat();
  const isCutOff = checks.some(({ status }) => status === "skipped");
  for (const [name, check] of Object.entries(LOCK_CHECKS)) {
    checks.push({ name, ...(isCutOff ? SKIPPED : await check(locks).catch(failed)) });
  }
  const ok = checks.every(({ status }) => status !== "failed");
  const rows = checks.map(({ status, name, master, detail }) => [
    status,
    master ? `${name} on ${master}` : name,
    detail,
  ]);
  answer(options, { ok, checks }, [`The database at ${place}:`, "", ...table(rows)]);
  if (isCutOff) return EXIT.unavailable;
  return ok ? EXIT.ok : EXIT.no;
}
