/** Players of any hApp: one agent each, on a conductor of its own. */

import {
  AdminWebsocket,
  AppWebsocket,
  CellType,
  generateSigningKeyPair,
  randomCapSecret,
  setSigningCredentials,
  type AgentPubKey,
  type CellId,
  type GrantZomeCallCapabilityRequest,
  type WsClient,
} from "@holochain/client";

import { serve, type Endpoint, type Ready, type ServeOptions, type Server } from "./server.js";

export interface Player {
  name: string;
  admin: AdminWebsocket;
  app: AppWebsocket;
  /** The cell of each role. */
  cells: Map<string, CellId>;
  /** Calls a zome function. `role` may be left out of a hApp that has only one. */
  call<Output>(zome: string, fn: string, payload?: unknown, role?: string): Promise<Output>;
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
    const sockets = players.flatMap((it) => [it.app.client as WsClient, it.admin.client]);
    await Promise.allSettled(sockets.map((socket) => socket.close()));
    await server.stop();
  }
}

async function connect({ holochain, host, origin }: Ready, endpoint: Endpoint): Promise<Player> {
  const at = (port: number) => ({ url: new URL(`ws://${host}:${port}`), wsClientOptions: { origin } });
  const admin = await AdminWebsocket.connect(at(endpoint.admin_port));
  const app = await AppWebsocket.connect({ ...at(endpoint.app_port), token: endpoint.token });

  const cells = new Map<string, CellId>();
  for (const [role, infos] of Object.entries((await app.appInfo()).cell_info)) {
    const cell = infos.find((info) => info.type === CellType.Provisioned);
    if (!cell) continue;
    cells.set(role, cell.value.cell_id);
    await authorize(admin, cell.value.cell_id, holochain);
  }

  const onlyRole = cells.size === 1 ? [...cells.keys()][0] : undefined;
  const call = async <Output>(zome: string, fn: string, payload: unknown = null, role = onlyRole) => {
    const cell = cells.get(role ?? "");
    if (!cell) throw new Error(`name one of the roles ${[...cells.keys()].join(", ")}`);
    return app.callZome<Output>({ cell_id: cell, zome_name: zome, fn_name: fn, payload });
  };
  return { name: endpoint.name, admin, app, cells, call };
}

/**
 * The client keeps one set of credentials for each cell id, and every server gives an agent's name
 * the same id. So all servers of this process grant the same ones.
 */
const credentials = (async () => {
  // The client's type for a key pair names one that libsodium no longer exports.
  const [keyPair, signingKey] = (await generateSigningKeyPair()) as [unknown, AgentPubKey];
  return { keyPair, signingKey, capSecret: await randomCapSecret() };
})();

/** The client's own `authorizeSigningCredentials` sends a grant that Holochain 0.7.1 cannot read. */
async function authorize(admin: AdminWebsocket, cell: CellId, holochain: string): Promise<void> {
  const { capSecret, signingKey } = await credentials;
  const [tag, functions] = ["zome-call-signing-key", { type: "all" }];
  const access = { type: "assigned", value: { secret: capSecret, assignees: [signingKey] } };
  const grant = holochain === "0.7.0" ? { tag, access, functions } : { tag, constraint: access, grant: { functions } };
  const request = { cell_id: cell, cap_grant: grant } as unknown as GrantZomeCallCapabilityRequest;
  await admin.grantZomeCallCapability(request);
  setSigningCredentials(cell, await credentials);
}
