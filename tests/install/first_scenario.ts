import assert from "node:assert/strict";
import { test } from "node:test";

import { dhtSync, getZomeCaller, runScenario } from "@holochain/tryorama";

type Caller = ReturnType<typeof getZomeCaller>;

/** Bob reads what Alice has written. */
function play(
  happ: string,
  zome: string,
  write: (call: Caller, author: Uint8Array) => Promise<unknown>,
  read: (call: Caller, written: unknown) => Promise<void>,
): Promise<void> {
  return runScenario(async (scenario) => {
    const [alice, bob] = await scenario.addPlayersWithSameApp({ appBundleSource: { type: "path", value: happ } }, 2);
    const written = await write(getZomeCaller(alice.cells[0], zome), alice.agentPubKey);
    await dhtSync([alice, bob], alice.cells[0].cell_id[0]);
    await read(getZomeCaller(bob.cells[0], zome), written);
  });
}

await test("hdk 0.7.1", () =>
  play(
    "workdir/happ.yaml",
    "forum",
    (alice, author) => alice("create_post", { title: "Hello", content: "", author }),
    async (bob) => assert.equal((await bob<unknown[]>("list_posts")).length, 1),
  ));

await test("hdk 0.7.0", () =>
  play(
    "granting.happ",
    "greetings",
    (alice) => alice("greet", "Hello"),
    async (bob, hash) => assert.equal(await bob("read_greeting", hash), "Hello"),
  ));
