/** Players on `dance serve`: conductors of their own on Holochain's own network, with a hApp or with holons. */

import { AdminWebsocket, AppWebsocket, CellType, setSigningCredentials, type CellId } from "@holochain/client";

import { startServer } from "./program.js";
import { grantShared, mendGrants, sharedCredentials } from "./signing.js";
import { close } from "./sockets.js";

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

/** What is served. */
export interface ServeOptions {
  /** One conductor for each name. */
  agents?: string[];
  /** A hApp to serve, in place of the holons hApp. */
  happ?: string;
  /** Schema packages to load after Core. */
  packages?: string[];
}

/** A running `dance serve`. */
export interface Server extends Ready {
  /** All that it has printed on stderr, which has the zomes' log. */
  log(): string;
  /** Stops the conductors, and rejects unless they stopped cleanly. */
  stop(): Promise<void>;
}

/** One agent, connected and authorised to call zomes. */
export interface Player {
  name: string;
  admin: AdminWebsocket;
  app: AppWebsocket;
  /** The cell of each role. */
  cells: Map<string, CellId>;
  /** Calls a zome function. `role` may be left out of a hApp that has only one. */
  call<Output>(zome: string, fn: string, payload?: unknown, role?: string): Promise<Output>;
}

/** Runs `dance serve`. It stops by itself if this process dies. */
export async function serve({ agents, happ, packages = [] }: ServeOptions): Promise<Server> {
  const flags = [...(agents ? [`--agents=${agents.join(",")}`] : []), ...(happ ? [`--happ=${happ}`] : [])];
  const started = await startServer<Ready>([...flags, "--", ...packages]);
  const stop = async (): Promise<void> => {
    started.child.stdin.end();
    await started.closed;
    if (started.child.exitCode !== 0) throw started.failure();
  };
  return { ...started.ready, stop, log: () => started.log() };
}

/** Plays `scenario` on conductors that nothing else sees, and stops them however it ends. */
export async function withPlayers<const Name extends string = "alice">(
  options: ServeOptions & { agents?: Name[] },
  scenario: (players: Record<Name, Player>, server: Server) => Promise<void>,
): Promise<void> {
  const server = await serve(options);
  const players: Player[] = [];
  try {
    for (const endpoint of server.agents) players.push(await connect(server, endpoint));
    await scenario(Object.fromEntries(players.map((it) => [it.name, it])) as Record<Name, Player>, server);
  } finally {
    await Promise.allSettled(players.flatMap((it) => [close(it.app.client), close(it.admin.client)]));
    await server.stop();
  }
}

async function connect({ holochain, host, origin }: Ready, endpoint: Endpoint): Promise<Player> {
  const at = (port: number) => ({ url: new URL(`ws://${host}:${port}`), wsClientOptions: { origin } });
  const admin = await AdminWebsocket.connect(at(endpoint.admin_port));
  mendGrants(admin, holochain);
  const app = await AppWebsocket.connect({ ...at(endpoint.app_port), token: endpoint.token });

  const cells = new Map<string, CellId>();
  for (const [role, infos] of Object.entries((await app.appInfo()).cell_info)) {
    const cell = infos.find((info) => info.type === CellType.Provisioned)?.value.cell_id;
    if (!cell) continue;
    cells.set(role, cell);
    await grantShared(admin, cell);
    setSigningCredentials(cell, await sharedCredentials());
  }

  const onlyRole = cells.size === 1 ? [...cells.keys()][0] : undefined;
  const call = async <Output>(zome: string, fn: string, payload: unknown = null, role = onlyRole): Promise<Output> => {
    const cell = cells.get(role ?? "");
    if (!cell) throw new Error(`name one of the roles ${[...cells.keys()].join(", ")}`);
    return app.callZome<Output>({ cell_id: cell, zome_name: zome, fn_name: fn, payload });
  };
  return { name: endpoint.name, admin, app, cells, call };
}
