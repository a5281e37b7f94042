/** The types that have a conductor in them. */

import type { AgentPubKey, AppWebsocket, CellId } from "@holochain/client";

import type { Conductor } from "./conductor.js";
import type { AgentApp } from "./types.js";

/** An agent on a conductor. */
export interface Player {
  agentPubKey: AgentPubKey;
  conductor: Conductor;
}

/** A player whose app is installed, enabled and connected. */
export interface PlayerApp extends Player, AgentApp {
  appWs: AppWebsocket;
}

/** A cell on a conductor. */
export interface ConductorCell {
  conductor: Conductor;
  cellId: CellId;
}
