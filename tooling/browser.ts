import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { type Browser, chromium } from "playwright-core";

const NAMES = ["chromium", "chromium-browser", "google-chrome"];

/** The Chromium that `CHROMIUM_PATH` names, or else the one on PATH. Playwright keeps it from calling home. */
export function launchChromium(): Promise<Browser> {
  const onPath = (process.env.PATH ?? "")
    .split(delimiter)
    .flatMap((folder) => NAMES.map((name) => join(folder, name)));
  const executablePath = process.env.CHROMIUM_PATH || onPath.find(existsSync);
  if (!executablePath) throw new Error("This needs chromium on PATH, or CHROMIUM_PATH set.");
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}
