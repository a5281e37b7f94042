#!/usr/bin/env node
// Runs `dance`, passes signals on to it, and ends as it does.

const { spawn } = require("node:child_process");
const { constants } = require("node:os");

const { program } = require("./index.cjs");

/** @param {Error} error */
function fail(error) {
  console.error(`error: ${error.message}`);
  process.exit(2);
}

try {
  const child = spawn(program(), process.argv.slice(2), { stdio: "inherit" });
  // A terminal sends Ctrl-C to both, and a second one would end `dance` without its report.
  process.on("SIGINT", () => process.stdin.isTTY || process.stderr.isTTY || child.kill("SIGINT"));
  for (const signal of ["SIGTERM", "SIGHUP"]) process.on(signal, () => child.kill(signal));
  child.on("error", fail);
  child.on("exit", (code, signal) => process.exit(code ?? 128 + constants.signals[signal]));
} catch (error) {
  fail(error);
}
