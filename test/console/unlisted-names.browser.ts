import { expect, test } from "vitest";
import { useConsole } from "../support/console.js";
import { dropNames } from "../support/helpers.js";

const { site, open, hold } = useConsole();

test("a multi-lock that stores neither its names nor their number is not said to be freed whole", async () => {
  await hold(["a", "b"]);
  for (const name of ["a", "b"]) await dropNames(site, name);
  const { dialog, press, text } = await open();
  await press("Force-release");
  expect(await text(dialog)).toContain("may be incomplete. It took several names together");
});
