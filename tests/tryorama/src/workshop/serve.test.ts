import { expect, test, vi } from "vitest";

import { withPlayers } from "dance-tryorama/serve";

import { workshop as happ } from "../support/happs.js";

test("a lone agent has its settings, reaches itself, and is heard in the log", () =>
  withPlayers({ happ }, async ({ alice }, server) => {
    expect(await alice.call("workshop", "texts")).toEqual(["founder"]);

    await alice.call("workshop", "ask", [alice.app.myPubKey, "add", "from afar"]);
    expect(await alice.call("workshop", "texts")).toEqual(["founder", "from afar"]);

    await alice.call("workshop", "complain", "out of ink");
    await vi.waitFor(() => expect(server.log()).toContain("out of ink"), 30_000);
  }));
