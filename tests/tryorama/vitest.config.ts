import { defineConfig } from "vitest/config";

// The first run builds a template for each kind of server, which takes a minute or so.
const LIMIT_MS = 600_000;

export default defineConfig({
  test: {
    include: ["src/**/*.test.ts"],
    fileParallelism: false,
    hookTimeout: LIMIT_MS,
    testTimeout: LIMIT_MS,
    expect: { poll: { interval: 50, timeout: 120_000 } },
  },
});
