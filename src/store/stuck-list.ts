/** The names whose callers are held up, so that an operator finds them without searching the database. */
import type { Call, Database } from "../redis/database.js";
import { escapeText, unescapeText } from "../redis/keys.js";
import * as scripts from "../redis/scripts/survey.generated.js";
import type { Step } from "../redis/step.js";
import { ignore } from "../util/time.js";

interface StuckName {
  space: string;
  name: string;
}

const MOST_NAMES = 1000;

const callOn = <Args>(db: Database, args: Args): Call<Args> => ({
  name: [],
  space: "lock",
  keys: [db.keys.of("stuck", "all")],
  args,
});

/** Lists names as stuck. The request is sent once, and no event reports its failure. */
export function noteStuck(db: Database, notes: StuckName[], lifeMs: number, step: Step): Promise<void> {
  const names = notes.map(({ space, name }) => `${space} ${escapeText(name)}`);
  const call = callOn(db, { most: MOST_NAMES, lifeMs: Math.ceil(lifeMs), names });
  return db.run(scripts.noteStuck, { ...call, ...step, kind: "aside" }, { noted: ignore });
}

/** Some of the listed names may be free by now, since a note outlasts its caller's wait. */
export const readStuck = (db: Database): Promise<StuckName[]> =>
  db.run(scripts.readStuck, callOn(db, {}), {
    stuck: (reply) =>
      reply.rest(() => {
        const [space = "", name = ""] = reply.text().split(" ");
        return { space, name: unescapeText(name) };
      }),
  });
