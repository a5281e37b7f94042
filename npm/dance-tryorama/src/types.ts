/** The types of Tryorama's API. */

import type {
  AgentPubKey,
  AppBundleSource,
  CallZomeRequest,
  ClonedCell,
  ProvisionedCell,
  RoleSettingsMap,
  SignalCb,
} from "@holochain/client";

/** A zome call on a cell that is known already. */
export type CellZomeCallRequest = Omit<CallZomeRequest, "cap_secret" | "cell_id">;

/** Calls a zome function of one cell. */
export type CallZomeFn = <T>(request: CellZomeCallRequest, timeout?: number) => Promise<T>;

/** A cell of a role or a clone, with a way to call it. */
export type CallableCell = Pick<ProvisionedCell, "name" | "cell_id" | "dna_modifiers"> &
  Partial<ClonedCell> & { callZome: CallZomeFn };

/** One agent's installed app. */
export interface AgentApp {
  appId: string;
  agentPubKey: AgentPubKey;
  cells: CallableCell[];
  /** By role, or by the id of a clone. */
  namedCells: Map<string, CallableCell>;
}

/** Only `targetArcFactor` has an effect. The rest tune a gossip that does not run here. */
export interface NetworkConfig {
  /** With 0, the conductor stores nothing of other agents, and asks them for it. */
  targetArcFactor?: number;
  initiateIntervalMs?: number;
  minInitiateIntervalMs?: number;
  initiateJitterMs?: number;
  roundTimeoutMs?: number;
  transportTimeoutS?: number;
}

/** How one app is installed. */
export interface AppOptions {
  /** A key that the conductor has made. */
  agentPubKey?: AgentPubKey;
  installedAppId?: string;
  networkSeed?: string;
  /** The membrane proof and the DNA properties of each role. */
  rolesSettings?: RoleSettingsMap;
  signalHandler?: SignalCb;
  networkConfig?: NetworkConfig;
}

/** An app to install. Its path may be that of a `happ.yaml`, which then needs no packing. */
export interface AppWithOptions {
  appBundleSource: AppBundleSource;
  options?: AppOptions;
  label?: string;
}

/** Several apps for one conductor. As in Tryorama, only `agentsApps` is read. */
export interface AgentsAppsOptions {
  agentsApps: AppWithOptions[];
  networkSeed?: string;
  installedAppId?: string;
}

/** The options of a scenario. */
export interface ScenarioOptions {
  /** For each request to a conductor, in milliseconds. The default is a minute. */
  timeout?: number;
  /** Not supported: use `partition`. */
  disableLocalServices?: boolean;
}

/** A DNA to install. As in Tryorama, no function takes it any more. */
export interface Dna {
  source: unknown;
  membraneProof?: Uint8Array;
  properties?: unknown;
  roleName?: string;
}
