/** Cells that can be called. */

import {
  CellType,
  type AdminWebsocket,
  type AppInfo,
  type AppWebsocket,
  type ClonedCell,
  type ProvisionedCell,
} from "@holochain/client";

import type { AgentApp, CallableCell, CellZomeCallRequest } from "./types.js";

/** Adds `callZome` to a cell. */
export function getCallableCell<Cell extends ClonedCell | ProvisionedCell>(
  appWs: AppWebsocket,
  cell: Cell,
): Cell & CallableCell {
  const callZome = <T>(request: CellZomeCallRequest, timeout?: number): Promise<T> =>
    appWs.callZome<T>({ ...request, cell_id: cell.cell_id, payload: (request.payload as unknown) ?? null }, timeout);
  return { ...cell, callZome };
}

/** Gives a function that calls one zome of a cell. */
export function getZomeCaller(cell: CallableCell, zomeName: string) {
  return <T>(fnName: string, payload?: unknown, timeout?: number): Promise<T> =>
    cell.callZome<T>({ zome_name: zomeName, fn_name: fnName, payload }, timeout);
}

/** Enables an installed app, and gives its cells. A role that has no cell yet is left out. */
export async function enableAndGetAgentApp(
  adminWs: AdminWebsocket,
  appWs: AppWebsocket,
  appInfo: AppInfo,
): Promise<AgentApp> {
  await adminWs.enableApp({ installed_app_id: appInfo.installed_app_id });
  const namedCells = new Map<string, CallableCell>();
  for (const [role, cells] of Object.entries(appInfo.cell_info)) {
    for (const cell of cells) {
      if (cell.type === CellType.Provisioned) namedCells.set(role, getCallableCell(appWs, cell.value));
      if (cell.type === CellType.Cloned) namedCells.set(cell.value.clone_id, getCallableCell(appWs, cell.value));
    }
  }
  return {
    appId: appInfo.installed_app_id,
    agentPubKey: appInfo.agent_pub_key,
    cells: [...namedCells.values()],
    namedCells,
  };
}
