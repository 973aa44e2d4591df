import { existsSync, readFileSync } from "node:fs";

const MARKED_BLOCK = /^<!-- (examples\/\S+) -->\n(?:```\w+\n(.*?)^```)?/gms;

/** A message for each block under a comment like `<!-- examples/a.ts -->` that is not that file's whole text. */
export const staleCopiesIn = (page: string): string[] =>
  [...readFileSync(page, "utf8").matchAll(MARKED_BLOCK)]
    .filter(([, file = "", code]) => !existsSync(file) || readFileSync(file, "utf8") !== code)
    .map(([, file]) => `${page} has a block that is not the same text as ${file}.`);
