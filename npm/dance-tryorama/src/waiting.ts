/** Waits for the players' DHTs. */

import { setTimeout as sleep } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";

import { encodeHashToBase64, type CellId, type DhtArc, type DnaHash } from "@holochain/client";

import { addAllAgentsToAllConductors } from "./scenario.js";
import type { ConductorCell, Player, PlayerApp } from "./players.js";

const USUAL_LIMIT_MS = 40_000;
const LONGEST_INTERVAL_MS = 100;

/** Waits this long, by the real clock. */
export function pause(milliseconds: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}

/** Asks until `objection` has none, or fails with the last one. */
async function until(objection: () => Promise<string | null>, intervalMs: number, timeoutMs: number): Promise<void> {
  const began = performance.now();
  for (let why = await objection(); why !== null; why = await objection()) {
    if (performance.now() - began >= timeoutMs) throw new Error(`Timeout of ${timeoutMs} ms has passed: ${why}`);
    await sleep(Math.min(intervalMs, LONGEST_INTERVAL_MS));
  }
}

function cellsOf(players: Player[], dna: DnaHash): ConductorCell[] {
  return players.map(({ conductor, agentPubKey }) => ({ conductor, cellId: [dna, agentPubKey] }));
}

async function disagreement(cells: ConductorCell[], delivers: boolean): Promise<string | null> {
  const [first] = cells;
  if (!first) throw new Error("there is no player whose DHT could be compared");
  const dna = first.cellId[0];
  if (cells.some((it) => Buffer.compare(it.cellId[0], dna))) throw new Error("the cells are of different DNAs");
  await addAllAgentsToAllConductors(cells.map((it) => it.conductor));
  return first.conductor.control.ask("compare", { dna, agents: cells.map((it) => it.cellId[1]), delivers });
}

/**
 * Delivers all that can be, and returns the moment that each player holds all that any of them held.
 * If they cannot agree in time, the error says who lacks what.
 */
export function dhtSync(
  players: Player[],
  dnaHash: DnaHash,
  intervalMs = 500,
  timeoutMs = USUAL_LIMIT_MS,
): Promise<void> {
  return until(() => disagreement(cellsOf(players, dnaHash), true), intervalMs, timeoutMs);
}

/** Whether the players agree now. It delivers nothing. */
export function areDhtsSynced(players: Player[], dnaHash: DnaHash): Promise<boolean> {
  return areConductorCellsDhtsSynced(cellsOf(players, dnaHash));
}

/** As `areDhtsSynced`, for cells of one DNA. */
export async function areConductorCellsDhtsSynced(cells: ConductorCell[]): Promise<boolean> {
  return (await disagreement(cells, false)) === null;
}

/** The part of a DHT that a player stores, which here is all of it or none from the start. */
export async function getPlayerStorageArc(player: PlayerApp, dnaHash: DnaHash): Promise<DhtArc> {
  const dna = encodeHashToBase64(dnaHash);
  const metrics = await player.appWs.dumpNetworkMetrics({ dna_hash: dnaHash, include_dht_summary: false });
  const agent = metrics[dna]?.local_agents[0];
  if (!agent) throw new Error(`the player runs no cell of the DNA ${dna}`);
  return agent.storage_arc;
}

/** Waits until a player stores this part of a DHT. */
export function storageArc(
  player: PlayerApp,
  dnaHash: DnaHash,
  arc: DhtArc,
  intervalMs = 500,
  timeoutMs = USUAL_LIMIT_MS,
): Promise<void> {
  const objection = async (): Promise<string | null> => {
    const found = await getPlayerStorageArc(player, dnaHash);
    return isDeepStrictEqual(found, arc) ? null : `the arc is ${JSON.stringify(found)}, and not ${JSON.stringify(arc)}`;
  };
  return until(objection, intervalMs, timeoutMs);
}

/** Waits until a player's cell has integrated exactly this many ops. */
export function integratedOpsCount(
  player: Player,
  cellId: CellId,
  count: number,
  intervalMs = 500,
  timeoutMs = USUAL_LIMIT_MS,
): Promise<void> {
  const objection = async (): Promise<string | null> => {
    const state = await player.conductor.adminWs().dumpFullState({ cell_id: cellId, dht_ops_cursor: undefined });
    const found = state.integration_dump.integrated.length;
    return found === count ? null : `${found} ops are integrated, and not ${count}`;
  };
  return until(objection, intervalMs, timeoutMs);
}
