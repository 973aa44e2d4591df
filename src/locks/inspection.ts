/** What an operator needs: who holds a lock, which locks are held, and freeing a stuck holder. */
import { forgetLines } from "../acquire/lines.js";
import type { Client } from "../client/client.js";
import type { LockName } from "../core/events.js";
import { type LockKind, spaceOf } from "../core/spaces.js";
import type { LockInfo } from "../store/lock-store.js";
import { namesOf, readName } from "../store/spec.js";
import { newId } from "../util/ids.js";
import { readFlag, readInteger, readOptions, readText } from "../util/input.js";

export interface ListOptions {
  /** `"lock"` (the default), or a guard's kind for its running claims. */
  kind?: LockKind | undefined;
  /** Only names that start with this text, taken literally. */
  prefix?: string | undefined;
  /** Also lists names that have waiters but no holder. Default `false`. */
  includeUnheld?: boolean | undefined;
  cursor?: string | null | undefined;
}

export interface LockPage {
  locks: (LockInfo & { name: string })[];
  /** Pass it back for the next page. Absent on the last one; a page before that may be empty. */
  cursor?: string | undefined;
}

export interface ForceOptions {
  /** As `inspect`, `list` or `peek` showed it. */
  token: number | string;
  /** `"lock"` (the default), or a guard's kind for a claim, under the name that `list` shows. */
  kind?: LockKind | undefined;
}

function spaceFor({ store }: Client, kind: unknown = "lock"): string {
  const space = spaceOf(kind);
  if (space !== "lock") store.assertSingle("kind");
  return space;
}

export async function inspect({ store, space }: Client, name: string): Promise<LockInfo> {
  const [info] = await store.inspect(space, [readText("name", name)]);
  return info as LockInfo;
}

export async function list(client: Client, options?: ListOptions): Promise<LockPage> {
  const {
    kind,
    prefix = "",
    includeUnheld = false,
    cursor,
  } = readOptions(options, ["kind", "prefix", "includeUnheld", "cursor"]);
  readFlag("includeUnheld", includeUnheld);
  const space = spaceFor(client, kind);
  const page = await client.store.scan(
    space,
    readText("prefix", prefix, 0),
    cursor ? String(cursor) : undefined,
  );
  const names = namesOf(page.names);
  const infos = names.length > 0 ? await client.store.inspect(space, names) : [];
  const locks = infos.map((info, index) => ({ name: names[index] as string, ...info }));
  return {
    locks: locks.filter(({ holders, waiters }) => holders.length > 0 || (includeUnheld && waiters > 0)),
    ...(page.cursor && { cursor: page.cursor }),
  };
}

export async function forceRelease(client: Client, name: LockName, options: ForceOptions): Promise<boolean> {
  const checkedName = readName(name);
  const { token, kind } = readOptions(options, ["token", "kind"]);
  const request = { space: spaceFor(client, kind), name: checkedName, id: newId() };
  const checkedToken = readInteger("token", token, 1);
  const freed = await client.store.forceRelease(request, checkedToken);
  if (!freed) return false;
  forgetLines();
  const heldMs = freed.isHandedOff ? undefined : freed.heldMs;
  client.emit(
    { type: "forced", name: freed.names ?? checkedName, token: checkedToken, heldMs },
    request.space,
  );
  return true;
}
