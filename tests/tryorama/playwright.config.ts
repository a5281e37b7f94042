import { execFileSync } from "node:child_process";

import { defineConfig } from "@playwright/test";

const executablePath: string =
  process.env.CHROMIUM ?? execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim();

export default defineConfig({
  testDir: "browser",
  reporter: "list",
  timeout: 300_000,
  expect: { timeout: 60_000 },
  use: { launchOptions: { executablePath } },
});
