/** What an operator needs: who holds a lock, which locks are held, and freeing a stuck holder. */
import type { Client } from "./client.js";
import type { LockInfo } from "./store/lock-store.js";
import { namesOf } from "./store/spec.js";
import { newId } from "./util/ids.js";
import { readInteger, readOptions, readText } from "./util/input.js";

export interface ListOptions {
  /** Only names that start with this text, taken literally. */
  prefix?: string | undefined;
  cursor?: string | null | undefined;
}

export interface LockPage {
  locks: (LockInfo & { name: string })[];
  /** Pass it back for the next page. Absent on the last one; a page before that may be empty. */
  cursor?: string;
}

export async function inspect({ store, space }: Client, name: string): Promise<LockInfo> {
  const [info] = await store.inspect(space, [readText("name", name)]);
  return info as LockInfo;
}

export async function list({ store, space }: Client, options?: ListOptions): Promise<LockPage> {
  const { prefix = "", cursor } = readOptions(options, ["prefix", "cursor"]);
  const page = await store.scan(space, readText("prefix", prefix, 0), cursor ? String(cursor) : undefined);
  const names = namesOf(page.names);
  const infos = names.length > 0 ? await store.inspect(space, names) : [];
  const locks = infos.map((info, index) => ({ name: names[index] as string, ...info }));
  return {
    locks: locks.filter(({ holders }) => holders.length > 0),
    ...(page.cursor && { cursor: page.cursor }),
  };
}

export async function forceRelease(
  { store, space }: Client,
  name: string,
  options: { token: number | string },
): Promise<boolean> {
  const request = { space, name: readText("name", name), id: newId() };
  return store.forceRelease(request, readInteger("token", readOptions(options, ["token"]).token, 1));
}
