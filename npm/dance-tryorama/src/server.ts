/** One scenario's connection to the server that the whole test run shares. */

import { readFileSync } from "node:fs";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";

import { WsClient, type AgentPubKey, type AppBundleSource, type DnaHash } from "@holochain/client";

import { startServer } from "./program.js";
import { close } from "./sockets.js";

const PROTOCOL = 1;

interface Ready {
  protocol: number;
  holochain: string;
  url: string;
  pid: number;
  log: string;
}

/** What each request takes and gives. The server's `scenario.rs` has the same. */
interface Requests {
  add_conductor: [{ has_arc: boolean }, number];
  start_up: [{ conductor: number }, string];
  shut_down: [{ conductor: number }, void];
  compare: [{ dna: DnaHash; agents: AgentPubKey[]; delivers: boolean }, string | null];
  partition: [{ groups: AgentPubKey[][] }, void];
  heal: [null, void];
  hold_deliveries: [{ holds: boolean }, void];
  advance_time: [{ milliseconds: number }, number];
  take_faults: [null, { text: string; fails_the_test: boolean }[]];
  take_log: [null, string[]];
  end: [null, string[]];
}

/** By the hApp for which `dance` chose their Holochain. */
const servers = new Map<string | Uint8Array | undefined, Promise<Ready>>();

/** The process that lasts as long as the test run. Runners give each file a thread or a child of its own. */
function runner(): number {
  return process.send || process.env.NODE_TEST_CONTEXT ? process.ppid : process.pid;
}

async function findServer(happ: string | Uint8Array | undefined): Promise<Ready> {
  if (happ !== undefined && typeof happ !== "string") {
    const folder = await mkdtemp(join(tmpdir(), "dance-"));
    const file = join(folder, "app.happ");
    return writeFile(file, happ)
      .then(() => findServer(file))
      .finally(() => rm(folder, { recursive: true }));
  }
  const args = [`--scenarios-of=${runner()}`, ...(happ === undefined ? [] : [`--happ=${happ}`])];
  // It may have to build Holochain first, and says so.
  const { ready, child } = await startServer<Ready>(args, (text) => process.stderr.write(text));
  for (const pipe of [child.stdin, child.stdout, child.stderr]) pipe.destroy();
  child.unref();
  if (ready.protocol !== PROTOCOL) throw new Error("dance and dance-tryorama are of different versions");
  return ready;
}

/** The scenario lasts as long as this connection. */
export class Control {
  private constructor(
    private readonly client: WsClient,
    readonly server: Ready,
  ) {}

  /** Without a hApp, `dance` chooses the Holochain for the project around the working folder. */
  static async connect(source?: AppBundleSource, mayRetry = true): Promise<Control> {
    const happ = source?.value;
    const finding = servers.get(happ) ?? findServer(happ);
    if (typeof happ !== "object") servers.set(happ, finding);
    try {
      const server = await finding;
      return new Control(await WsClient.connect(new URL(server.url)), server);
    } catch (error) {
      servers.delete(happ);
      const hasDied = error instanceof Error && error.name === "ConnectionError";
      if (hasDied && mayRetry) return Control.connect(source, false);
      throw error;
    }
  }

  async ask<Type extends keyof Requests>(type: Type, value: Requests[Type][0]): Promise<Requests[Type][1]> {
    const answer = await this.client
      .request<{ type: string; value: unknown }>({ type, value })
      .catch((cause: unknown) => {
        throw new Error(`the scenario has ended, or its server has stopped${this.lastWords()}`, { cause });
      });
    if (answer.type === "error") throw new Error((answer.value as { value: string }).value);
    return answer.value as Requests[Type][1];
  }

  close(): Promise<void> {
    return close(this.client);
  }

  /** The log's first line is the server's address. */
  private lastWords(): string {
    try {
      return ["", ...readFileSync(this.server.log, "utf8").trim().split("\n").slice(1).slice(-20)].join("\n");
    } catch {
      return "";
    }
  }
}
