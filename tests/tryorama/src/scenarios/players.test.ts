import { cp, mkdtemp, readFile, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname } from "node:path";

import { getSigningCredentials } from "@holochain/client";
import { encode } from "@msgpack/msgpack";
import {
  Scenario,
  cleanAllConductors,
  enableAndGetAgentApp,
  getCallableCell,
  getPlayerStorageArc,
  getZomeCaller,
  runScenario,
  storageArc,
} from "dance-tryorama";
import { expect, test } from "vitest";

import { notes, workshop as manifest } from "../support/happs.js";
import { ask, dnaOf, join, settings, startAgain, sync, withTwo, workshop } from "../support/workshop.js";

test("a scenario sees nothing of the one before it, or of one beside it", async () => {
  const play = (text: string) =>
    withTwo(async (alice, bob) => {
      await alice.call("add", text);
      await alice.call("tell", [[bob.agentPubKey], [text]]);
      await sync([alice, bob]);
      expect(await bob.call("texts")).toEqual([text]);
      expect(bob.heard).toEqual([[text, alice.agentPubKey]]);
    });
  await play("first");
  await Promise.all([play("second"), play("third")]);
});

test("a player who comes later gets what was written, and is reached", () =>
  withTwo(async (alice, _bob, scenario) => {
    await alice.call("add", "early");
    const carol = await join(scenario);
    await sync([alice, carol]);

    expect(await carol.call("texts")).toEqual(["early"]);
    expect(await ask(alice, carol, "caller")).toEqual(alice.agentPubKey);
  }));

test("other properties or another seed make another network", () =>
  withTwo(async (alice, _bob, scenario) => {
    const founder = await join(scenario, settings({ init: "found" }));
    const stranger = await join(scenario, { networkSeed: "another" });

    expect(await founder.call("texts")).toEqual(["founder"]);
    expect(new Set([alice, founder, stranger].map((it) => dnaOf(it).join())).size).toBe(3);
    await expect(sync([alice, stranger])).rejects.toThrow("player4 runs no cell of the DNA");
  }));

test("each player has its own membrane proof, and one without is shut out", () =>
  runScenario(async (scenario) => {
    const invited = settings({ needs_proof: true }, encode("invitation"));
    const [alice, bob] = [await join(scenario, invited), await join(scenario, invited)];
    const mallory = await join(scenario, settings({ needs_proof: true }));
    await Promise.all([alice, bob, mallory].map((it) => it.call("texts")));
    await sync([alice, bob]);

    expect(await ask(alice, bob, "caller")).toEqual(alice.agentPubKey);
    await expect.poll(() => ask(mallory, bob, "caller").catch(String)).toContain("no answer");
    await mallory.call("add", "let me in");
    await expect(sync([mallory, bob], 0)).rejects.toThrow("has blocked the other");
  }));

test("a key can be had before its app, and players may have different hApps", () =>
  runScenario(async (scenario) => {
    const players = await scenario.addPlayers(2);
    const bytes = { appBundleSource: { type: "bytes", value: await readFile(notes) } } as const;
    const [alice, bob] = await scenario.installAppsForPlayers([workshop({ installedAppId: "mine" }), bytes], players);

    expect([alice!.agentPubKey, bob!.agentPubKey]).toEqual(players.map((it) => it.agentPubKey));
    expect((await alice!.appWs.appInfo()).installed_app_id).toBe("mine");
    expect(await alice!.appWs.callZome({ role_name: "workshop", zome_name: "workshop", fn_name: "texts" })).toEqual([]);
    await getZomeCaller(bob!.namedCells.get("notes")!, "notes")("add_note", "Buy ink");
    expect(await getZomeCaller(bob!.cells[0]!, "notes")("list_notes")).toEqual(["Buy ink"]);
  }));

test("an app answers only while it is enabled", () =>
  runScenario(async (scenario) => {
    const conductor = await scenario.addConductor();
    const [info, other] = await conductor.installAgentsApps({ agentsApps: [workshop(), workshop()] });
    const [admin, installed_app_id] = [conductor.adminWs(), info!.installed_app_id];
    const { token } = await admin.issueAppAuthenticationToken({ installed_app_id });
    const app = await conductor.connectAppWs(token, await conductor.attachAppInterface());
    const texts = () => app.callZome({ role_name: "workshop", zome_name: "workshop", fn_name: "texts" });

    await expect(texts()).rejects.toThrow("has not been enabled");
    await enableAndGetAgentApp(admin, app, info!);
    expect(await texts()).toEqual([]);
    expect(await admin.listCellIds()).toHaveLength(1);

    await admin.disableApp({ installed_app_id });
    await expect(texts()).rejects.toThrow(/disabled/i);
    await admin.enableApp({ installed_app_id });
    expect(await texts()).toEqual([]);

    await admin.uninstallApp({ installed_app_id: other!.installed_app_id });
    expect((await admin.listApps({})).map((it) => it.installed_app_id)).toEqual([installed_app_id]);
  }));

test("a conductor that is shut down is out of reach, and comes back with its data", () =>
  withTwo(async (alice, bob) => {
    await alice.call("add", "before");
    await alice.call("start", "hourly");
    await expect.poll(() => alice.heard).toEqual(["hourly"]);
    expect([await alice.conductor.shutDown(), await alice.conductor.shutDown()]).toEqual([0, null]);

    await expect(alice.call("texts")).rejects.toThrow("could not connect");
    await expect(ask(bob, alice, "caller")).rejects.toThrow("no answer");
    await bob.call("add", "meanwhile");

    const back = await startAgain(alice);
    await expect.poll(() => back.call("texts")).toEqual(["before", "meanwhile"]);
    expect(await ask(bob, back, "caller")).toEqual(bob.agentPubKey);
  }));

test("clones with one seed share a DHT", () =>
  withTwo(async (alice, bob) => {
    const [hers, his] = await Promise.all(
      [alice, bob].map(async (player) => {
        const clone = await player.appWs.createCloneCell({
          role_name: "workshop",
          modifiers: { network_seed: "room" },
        });
        return getZomeCaller(getCallableCell(player.appWs, clone), "workshop");
      }),
    );
    await hers!("add", "in the room");

    await expect.poll(() => his!("texts")).toEqual(["in the room"]);
    expect(await bob.call("texts")).toEqual([]);
  }));

test("credentials that a test has made for itself end with its scenario", async () => {
  const play = (makesItsOwn: boolean) =>
    runScenario(async (scenario) => {
      const { conductor, cells, call } = await join(scenario);
      expect(getSigningCredentials(cells[0]!.cell_id)).toBeUndefined();
      if (makesItsOwn)
        await conductor.adminWs().authorizeSigningCredentials(cells[0]!.cell_id, { type: "listed", value: [] });
      expect(await call("texts").catch((it: Error) => it.name)).toEqual(makesItsOwn ? "zome_call_unauthorized" : []);
    });
  for (const makesItsOwn of [true, false, true]) await play(makesItsOwn);
});

test("an app that was added for a player joins the same DNA when it is installed by hand", () =>
  runScenario(async (scenario) => {
    const app = workshop();
    const alice = await scenario.addPlayerWithApp(app);
    const [bob] = await scenario.installSameAppForPlayers(app, await scenario.addPlayers(1));

    expect(dnaOf(bob!)).toEqual(dnaOf(alice));
  }));

test("a post_commit ends before its conductor stops", () =>
  withTwo(async (alice) => {
    await alice.call("add", "write after");
    await alice.conductor.shutDown();

    expect(await (await startAgain(alice)).call("texts")).toEqual(["write after", "written after"]);
  }));

test("a player with no arc stores nothing, and asks", () =>
  withTwo(async (alice, _bob, scenario) => {
    const phone = await join(scenario, { networkConfig: { targetArcFactor: 0 } });
    await alice.call("add", "stored elsewhere");

    expect(await phone.call("texts")).toEqual(["stored elsewhere"]);
    expect(await getPlayerStorageArc(phone, dnaOf(phone))).toBeNull();
    await storageArc(alice, dnaOf(alice), [0, 2 ** 32 - 1]);
    await expect(storageArc(phone, dnaOf(phone), [0, 1], 1, 0)).rejects.toThrow("the arc is null");
  }));

test("what is lacking fails by name", () =>
  withTwo(async ({ conductor, appWs, agentPubKey }) => {
    await expect(conductor.adminWs().storageInfo()).rejects.toThrow("does not have the admin request `storage_info`");
    await expect(appWs.dumpNetworkStats()).rejects.toThrow("does not have the app request `dump_network_stats`");
    await expect(conductor.installApp(workshop({ agentPubKey }))).rejects.toThrow("a second app for one agent key");
    await expect(cleanAllConductors()).rejects.toThrow("does not have cleanAllConductors");
    expect(() => conductor.getTmpDirectory()).toThrow("does not have getTmpDirectory");
    expect(() => new Scenario({ disableLocalServices: true })).toThrow("does not have disableLocalServices");
  }));

test("a bundle that does not hold the zomes beside it is refused", async () => {
  const folder = await mkdtemp(`${tmpdir()}/stale-`);
  await cp(dirname(manifest), folder, { recursive: true });
  await cp(notes, `${folder}/workshop.happ`);

  const adding = runScenario(async (scenario) => {
    await scenario.addPlayerWithApp({ appBundleSource: { type: "path", value: `${folder}/workshop.happ` } });
  });
  await expect(adding.finally(() => rm(folder, { recursive: true }))).rejects.toThrow("would judge old code");
});

test("a hApp that cannot be installed is named, and the scenario goes on", () =>
  withTwo(async (alice, _bob, scenario) => {
    const missing = { appBundleSource: { type: "path", value: "missing.happ" } } as const;
    const misnamed = workshop({ rolesSettings: { shop: { type: "provisioned", value: {} } } });

    await expect(scenario.addPlayerWithApp(missing)).rejects.toThrow("missing.happ");
    await expect(scenario.addPlayerWithApp(misnamed)).rejects.toThrow('no role is named "shop"');
    expect(await alice.call("texts")).toEqual([]);
  }));
