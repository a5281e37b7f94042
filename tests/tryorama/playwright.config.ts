import { execFileSync } from "node:child_process";

import { defineConfig } from "@playwright/test";

const executablePath: string =
  process.env.CHROMIUM ?? execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim();

export default defineConfig({
  testDir: "browser",
  reporter: "list",
  // The first run compiles the zomes.
  timeout: 120_000,
  expect: { timeout: 20_000 },
  use: { actionTimeout: 20_000, launchOptions: { executablePath } },
});
