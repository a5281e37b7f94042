/** The API of Tryorama, on the scripted networks of dance-test. */

export { enableAndGetAgentApp, getCallableCell, getZomeCaller } from "./cells.js";
export { Conductor } from "./conductor.js";
export * from "./lacking.js";
export type * from "./players.js";
export { Scenario, addAllAgentsToAllConductors, runScenario } from "./scenario.js";
export { _ALLOWED_ORIGIN } from "./sockets.js";
export type * from "./types.js";
export * from "./waiting.js";
export { ZomeCallError } from "./zome-error.js";
