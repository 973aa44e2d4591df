import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";

const anchorsOf = (page: string): string[] =>
  [...readFileSync(page, "utf8").matchAll(/^#+ (.*)/gm)].map(([, title = ""]) =>
    title
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  );

/** A message for each link in a Markdown page that leads to no file, or to no heading. */
export const brokenLinksIn = (page: string): string[] =>
  [...readFileSync(page, "utf8").matchAll(/\]\((?!https:)([^)#\s]*)(?:#([^)]+))?\)/g)]
    .filter(([, path, anchor]) => {
      const target = path ? join(dirname(page), path) : page;
      return !existsSync(target) || (anchor && !anchorsOf(target).includes(anchor));
    })
    .map(([link]) => `${page} has a broken link: ${link}`);
