/** The names whose callers are held up, so that an operator finds them without searching the database. */
import type { Call, CallOptions, Database } from "../redis/database.js";
import { escapeText, unescapeText } from "../redis/keys.js";
import * as scripts from "../redis/scripts/survey.generated.js";
import { ignore } from "../util/time.js";

export interface StuckName {
  space: string;
  name: string;
}

export interface Note extends StuckName {
  lifeMs: number;
}

const MOST_NAMES = 1000;

const callOn = <Args>(db: Database, args: Args): Call<Args> => ({
  name: [],
  space: "lock",
  keys: [db.keys.of("stuck", "all")],
  args,
});

/** The requests that are about to go. None outlasts a microtask, so no two invocations of a Worker share one. */
const gathering = new WeakMap<Database, { notes: Note[]; sent: Promise<void> }>();

function send(db: Database, notes: Note[], options: CallOptions): Promise<void> {
  const fields = notes
    .slice(0, MOST_NAMES)
    .flatMap(({ space, name, lifeMs }) => [String(Math.ceil(lifeMs)), `${space} ${escapeText(name)}`]);
  const call = { ...callOn(db, { most: MOST_NAMES, notes: fields }), ...options, tries: 1, isQuiet: true };
  return db.run(scripts.noteStuck, call, { noted: ignore });
}

/** Notes that are made at one moment, as by the keys of a batch, share a request. */
export function noteStuck(db: Database, notes: Note[], options: CallOptions): Promise<void> {
  const request = gathering.get(db) ?? {
    notes: [],
    sent: Promise.resolve().then((): Promise<void> => {
      gathering.delete(db);
      return send(db, request.notes, options);
    }),
  };
  gathering.set(db, request);
  request.notes.push(...notes);
  return request.sent;
}

/** Some are no longer in use, since a note outlasts its caller's wait. */
export const readStuck = (db: Database): Promise<StuckName[]> =>
  db.run(scripts.readStuck, callOn(db, {}), {
    stuck: (reply) =>
      reply.rest(() => {
        const [space = "", name = ""] = reply.text().split(" ");
        return { space, name: unescapeText(name) };
      }),
  });
