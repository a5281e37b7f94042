import { AdminWebsocket } from "@holochain/client";
import { serve, withPlayers } from "dance-tryorama/serve";
import { expect, test } from "vitest";

import { notes as happ } from "../support/happs.js";

test("the players work for a hApp without holons", () =>
  withPlayers({ happ }, async ({ alice }) => {
    await alice.call("notes", "add_note", "Buy ink");

    await expect(alice.call("notes", "add_note", "")).rejects.toThrow("a note is never empty");
    expect(await alice.call("notes", "list_notes")).toEqual(["Buy ink"]);
  }));

test("a second set of players leaves the first able to call", () =>
  withPlayers({ happ }, async ({ alice: first }) => {
    await withPlayers({ happ }, async ({ alice: second }) => {
      await second.call("notes", "add_note", "Second");
      await first.call("notes", "add_note", "First");
    });

    expect(await first.call("notes", "list_notes")).toEqual(["First"]);
  }));

test("the client's own grant is refused, which is why the players send another", () =>
  withPlayers({ happ }, async ({ alice }, { origin }) => {
    const [cell] = [...alice.cells.values()];
    const plain = await AdminWebsocket.connect({ url: alice.admin.client.url, wsClientOptions: { origin } });

    await expect(plain.authorizeSigningCredentials(cell!)).rejects.toThrow(/deserialize/i);
  }));

test("the admin port refuses a browser's origin", async () => {
  const server = await serve({ happ });
  try {
    const url = new URL(`ws://${server.host}:${server.agents[0]!.admin_port}`);
    const connect = (origin: string) => AdminWebsocket.connect({ url, wsClientOptions: { origin } });

    await expect(connect("http://localhost:5173")).rejects.toThrow("400");
    await (await connect(server.origin)).client.close();
  } finally {
    await server.stop();
  }
});

test("a server that cannot start says why", async () => {
  await expect(serve({ happ: "missing.happ" })).rejects.toThrow("missing.happ");
});
