/** Finds and starts the `dance` program. */

import { spawn, type ChildProcessWithoutNullStreams } from "node:child_process";
import { once } from "node:events";
import { createRequire } from "node:module";
import { createInterface } from "node:readline";

/** A `dance serve` that has said that it is ready. */
export interface Started<Ready> {
  ready: Ready;
  child: ChildProcessWithoutNullStreams;
  /** Resolves when it has ended. */
  closed: Promise<unknown>;
  /** All that it has printed on stderr. */
  log(): string;
  /** Says how it ended. */
  failure(): Error;
}

/** The program in `DANCE_BIN`, or else that of the package `dance-test`, or else the one on the path. */
function program(): string {
  if (process.env.DANCE_BIN) return process.env.DANCE_BIN;
  const require = createRequire(import.meta.url);
  try {
    require.resolve("dance-test");
  } catch {
    return "dance";
  }
  return (require("dance-test") as { program(): string }).program();
}

/** Runs `dance serve`, and reads its line. `onText` hears its stderr. */
export async function startServer<Ready>(args: string[], onText?: (text: string) => void): Promise<Started<Ready>> {
  const path = program();
  const child = spawn(path, ["serve", ...args]);
  let log = "";
  child.stderr.setEncoding("utf8").on("data", (text: string) => {
    log += text;
    onText?.(text);
  });
  const closed = once(child, "close").catch((cause: unknown) => {
    throw new Error(`cannot run ${path}; install the package dance-test, or set DANCE_BIN`, { cause });
  });
  const failure = (): Error => new Error(`dance serve ended with ${child.exitCode ?? child.signalCode}:\n${log}`);
  const [line] = (await Promise.race([
    once(createInterface(child.stdout), "line"),
    closed.then(() => Promise.reject(failure())),
  ])) as [string];
  return { ready: JSON.parse(line) as Ready, child, closed, log: () => log, failure };
}
