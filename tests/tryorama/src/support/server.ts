/** Starts and stops `dance serve`. */

import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";

/** How to reach one agent's conductor. */
export interface Endpoint {
  name: string;
  admin_port: number;
  app_port: number;
  app_id: string;
  token: number[];
}

/** The line that `dance serve` prints when it is ready. */
export interface Ready {
  format: number;
  /** The conductors' version, such as `0.7.1`. */
  holochain: string;
  host: string;
  origin: string;
  agents: Endpoint[];
}

export interface ServeOptions {
  /** One conductor for each name. */
  agents?: string[];
  /** A `.happ` or `.dna` to serve, in place of the holons hApp. */
  happ?: string;
  /** Schema packages to load after Core. */
  packages?: string[];
}

export interface Server extends Ready {
  /** All that it has printed on stderr, which has the zomes' log. */
  log(): string;
  /** Stops the conductors, and rejects unless they stopped cleanly. */
  stop(): Promise<void>;
}

/** Runs the `dance` in `DANCE_BIN`, or on the path. It stops by itself if this process dies. */
export async function serve({ agents, happ, packages = [] }: ServeOptions): Promise<Server> {
  const flags = [
    ...(agents ? [`--agents=${agents.join(",")}`] : []),
    ...(happ ? [`--happ=${happ}`] : []),
  ];
  const child = spawn(process.env.DANCE_BIN ?? "dance", ["serve", ...flags, "--", ...packages]);
  let complaints = "";
  child.stderr.setEncoding("utf8").on("data", (text: string) => (complaints += text));
  const closed = once(child, "close");
  const failure = (): Error =>
    new Error(`dance serve ended with ${child.exitCode ?? child.signalCode}:\n${complaints}`);

  const [line] = (await Promise.race([
    once(createInterface(child.stdout), "line"),
    closed.then(() => Promise.reject(failure())),
  ])) as [string];

  const stop = async (): Promise<void> => {
    child.stdin.end();
    await closed;
    if (child.exitCode !== 0) throw failure();
  };
  return { ...(JSON.parse(line) as Ready), stop, log: () => complaints };
}
