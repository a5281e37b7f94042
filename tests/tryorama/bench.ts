/**
 * Times a scenario in which one of two players writes, both sync and the other reads, on the pooled
 * server and on `dance serve --agents`. Then it watches the pooled server's memory.
 *
 * `DANCE_BASELINE_BIN` names another `dance` for the baseline, such as that of an earlier release.
 */

import { execFileSync } from "node:child_process";

import { dhtSync, getZomeCaller, pause, runScenario } from "dance-tryorama";
import { withPlayers } from "dance-tryorama/serve";

import { notes as happ } from "./src/support/happs.js";
import { serversOf } from "./src/support/servers.js";

const ROUNDS = 7;
const POOLED_PER_ROUND = 9;
const SCENARIOS = 200;

function pooled(): Promise<void> {
  return runScenario(async (scenario) => {
    const players = await scenario.addPlayersWithSameApp({ appBundleSource: { type: "path", value: happ } }, 2);
    const [alice, bob] = players.map((it) => getZomeCaller(it.cells[0]!, "notes"));
    await alice!("add_note", "Buy ink");
    await dhtSync(players, players[0]!.cells[0]!.cell_id[0]);
    if ((await bob!<string[]>("list_notes")).length !== 1) throw new Error("the note did not arrive");
  });
}

/**
 * In milliseconds, up to the first read that has the note. That is sooner than any `dhtSync`, and leaves
 * out the stop of its conductors.
 */
async function timeBaseline(): Promise<number> {
  const own = { ...process.env };
  if (own.DANCE_BASELINE_BIN) process.env.DANCE_BIN = own.DANCE_BASELINE_BIN;
  const began = performance.now();
  let took = NaN;
  await withPlayers({ happ, agents: ["alice", "bob"] }, async ({ alice, bob }) => {
    await alice.call("notes", "add_note", "Buy ink");
    while ((await bob.call<string[]>("notes", "list_notes")).length !== 1) await pause(10);
    took = performance.now() - began;
  });
  process.env = own;
  return took;
}

async function timePooled(): Promise<number> {
  const began = performance.now();
  await pooled();
  return performance.now() - began;
}

function median(times: number[]): number {
  return times.toSorted((a, b) => a - b)[times.length >> 1]!;
}

async function serverMegabytes(): Promise<number> {
  const { pid } = (await serversOf(process.pid))[0]!;
  return Math.round(Number(execFileSync("ps", ["-o", "rss=", "-p", String(pid)])) / 1024);
}

await pooled();
await timeBaseline();
const [ours, theirs]: [number[], number[]] = [[], []];
for (let round = 0; round < ROUNDS; round++) {
  theirs.push(await timeBaseline());
  for (let count = 0; count < POOLED_PER_ROUND; count++) ours.push(await timePooled());
}
const [fast, slow] = [median(ours), median(theirs)];
console.log(
  `pooled ${fast.toFixed(0)} ms, dance serve ${slow.toFixed(0)} ms: ${(slow / fast).toFixed(1)} times faster`,
);

const sizes = [await serverMegabytes()];
for (let count = 1; count <= SCENARIOS; count++) {
  await pooled();
  if (count % (SCENARIOS / 5) === 0) sizes.push(await serverMegabytes());
}
console.log(`the server's memory over ${SCENARIOS} more scenarios: ${sizes.join(", ")} MB`);
