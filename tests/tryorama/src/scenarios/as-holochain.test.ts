/** Holds our interfaces against Holochain's own, which `dance serve` opens. */

import {
  AppWebsocket,
  getSigningCredentials,
  setSigningCredentials,
  signZomeCall,
  type AdminWebsocket,
  type CellId,
  type WsClient,
} from "@holochain/client";
import { runScenario } from "dance-tryorama";
import { withPlayers } from "dance-tryorama/serve";
import { expect, test } from "vitest";

import { notes, workshop as happ } from "../support/happs.js";
import { settings, workshop } from "../support/workshop.js";

/** What a client sees of each request, without the hashes, ports and bytes that differ by chance. */
async function observe(admin: AdminWebsocket, app: AppWebsocket, cell_id: CellId) {
  const request = (fn_name: string, payload: unknown = null, zome_name = "workshop") => ({
    cell_id,
    zome_name,
    fn_name,
    payload,
  });
  const seen: Record<string, unknown> = {};
  const note = async (what: string, asking: Promise<unknown>) => {
    seen[what] = await asking.catch(
      ({ name, message }: Error) => `${name}: ${message.replace(/uhC[\w-]{50}|\[[\d, ]{60,}\]|[\da-f]{128}/g, "…")}`,
    );
  };
  const send = (value: unknown) =>
    app.client
      .request<{ value: { type: string } }>({ type: "call_zome", value })
      .then((it) => it.value.type ?? "called");

  const dnas = await admin.listDnas();
  await note("result", app.callZome(request("texts")));
  await note("refusal", app.callZome(request("add", "")));
  await note("guest error", app.callZome(request("ask", [app.myPubKey, "texts_by_hash", "x"])));
  await note("bad input", app.callZome(request("add", 5)));
  await note(
    "panic",
    app.callZome(request("crash")).catch((it: Error) => it.name + /unreachable/.test(it.message)),
  );
  await note("no function", app.callZome(request("nothing")));
  await note("no zome", app.callZome(request("texts", null, "nothing")));
  await note(
    "bad request",
    admin.client.request<{ value: { type: string } }>({ type: "nothing" }).then((it) => it.value.type),
  );

  const locked = { type: "provisioned", value: { modifiers: { properties: { password: "sesame" } } } } as const;
  const source = { type: "path", value: notes } as const;
  await note(
    "refused genesis",
    admin.installApp({ source, installed_app_id: "locked", roles_settings: { notes: locked } }),
  );

  const signed = await signZomeCall(request("texts"));
  await note("forged", send({ ...signed, signature: new Uint8Array(64) }));
  await note("signed", send(signed));
  await note("replayed", send(signed));

  const credentials = getSigningCredentials(cell_id)!;
  await admin.authorizeSigningCredentials(cell_id, { type: "listed", value: [["workshop", "count"]] });
  await note("granted", app.callZome(request("count")));
  await note("not granted", app.callZome(request("texts")));
  setSigningCredentials(cell_id, credentials);

  type Chain = { signed_action: { hashed: { content: { data: { type: string } } } } }[];
  seen.chain = (await app.callZome<Chain>(request("own_chain"))).map((it) => it.signed_action.hashed.content.data.type);
  const writes = await Promise.allSettled(
    [...Array(20).keys()].map((it) => app.callZome(request("add", `note ${it}`))),
  );
  seen.headMoved = writes.some((it) => it.status === "rejected" && /head has moved/.test(String(it.reason)));

  const { port } = await admin.attachAppInterface({ allowed_origins: "mine" });
  const { token } = await admin.issueAppAuthenticationToken({ installed_app_id: app.installedAppId });
  const connect = (origin: string) =>
    AppWebsocket.connect({ url: new URL(`ws://localhost:${port}`), token, wsClientOptions: { origin } }).then(
      (it) => (it.client as WsClient).close().then(() => "connected"),
      () => "refused",
    );
  seen.connections = [await connect("another"), await connect("mine"), await connect("mine")];

  const { status, cell_info } = await app.appInfo();
  return { ...seen, status, roles: Object.keys(cell_info), dnas };
}

test("a client sees the same as on Holochain's own interfaces", async () => {
  let theirs: unknown;
  await withPlayers({ happ }, async ({ alice }) => {
    theirs = await observe(alice.admin, alice.app, alice.cells.get("workshop")!);
  });
  await runScenario(async (scenario) => {
    const [player] = await scenario.installSameAppForPlayers(
      workshop(settings({ init: "found" })),
      await scenario.addPlayers(1),
    );
    const ours = await observe(player!.conductor.adminWs(), player!.appWs, player!.cells[0]!.cell_id);

    expect(ours).toEqual(theirs);
    expect(ours).toMatchObject({
      result: ["founder"],
      forged: "zome_call_authentication_failed",
      replayed: "zome_call_unauthorized",
      "refused genesis": expect.stringContaining("wrong password") as unknown,
      headMoved: true,
      connections: ["refused", "connected", "refused"],
    });
  });
});
