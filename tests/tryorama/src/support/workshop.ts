/** Players of the workshop, the test hApp whose functions do what their input says. */

import { decode } from "@msgpack/msgpack";
import type { RoleSettingsMap } from "@holochain/client";
import {
  dhtSync,
  getZomeCaller,
  runScenario,
  type AppOptions,
  type AppWithOptions,
  type PlayerApp,
  type Scenario,
} from "dance-tryorama";

import { workshop as happ } from "./happs.js";

export interface Worker extends PlayerApp {
  call: ReturnType<typeof getZomeCaller>;
  /** The payloads of its signals so far. */
  heard: unknown[];
}

export function workshop(options?: AppOptions): AppWithOptions {
  return { appBundleSource: { type: "path", value: happ }, options };
}

export function settings(properties: object, membrane_proof?: Uint8Array): { rolesSettings: RoleSettingsMap } {
  return { rolesSettings: { workshop: { type: "provisioned", value: { modifiers: { properties }, membrane_proof } } } };
}

export async function join(scenario: Scenario, options?: AppOptions): Promise<Worker> {
  const heard: unknown[] = [];
  const signalHandler: AppOptions["signalHandler"] = ({ value }) => heard.push("payload" in value && value.payload);
  const player = await scenario.addPlayerWithApp(workshop({ ...options, signalHandler }));
  return { ...player, heard, call: getZomeCaller(player.cells[0]!, "workshop") };
}

/** Plays a scenario with two players, whose `init` has run. */
export function withTwo(play: (alice: Worker, bob: Worker, scenario: Scenario) => Promise<void>): Promise<void> {
  return runScenario(async (scenario) => {
    const [alice, bob] = [await join(scenario), await join(scenario)];
    await Promise.all([alice.call("texts"), bob.call("texts")]);
    await play(alice, bob, scenario);
  });
}

export function dnaOf(player: PlayerApp): Uint8Array {
  return player.cells[0]!.cell_id[0];
}

export function sync(players: PlayerApp[], timeoutMs?: number): Promise<void> {
  return dhtSync(players, dnaOf(players[0]!), 10, timeoutMs);
}

/** Has `caller` call a function of `peer`. */
export async function ask(caller: Worker, peer: PlayerApp, fn: string): Promise<unknown> {
  return decode(await caller.call<Uint8Array>("ask", [peer.agentPubKey, fn, null]));
}

/** Starts a player's conductor again, and gives the player with a new connection. */
export async function startAgain(player: Worker): Promise<Worker> {
  const { conductor, appId, cells } = player;
  await conductor.startUp();
  const { token } = await conductor.adminWs().issueAppAuthenticationToken({ installed_app_id: appId });
  const appWs = await conductor.connectAppWs(token, await conductor.attachAppInterface());
  const call = <T>(fn_name: string, payload: unknown = null): Promise<T> =>
    appWs.callZome<T>({ cell_id: cells[0]!.cell_id, zome_name: "workshop", fn_name, payload });
  return { ...player, appWs, call };
}
