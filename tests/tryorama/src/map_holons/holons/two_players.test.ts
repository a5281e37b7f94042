import { expect, test } from "vitest";

import { Holons } from "../../support/holons.js";
import { withPlayers } from "dance-tryorama/serve";
import { packages, saveAdaAndHerBook } from "./library.js";

test("one player's book reaches the other, whose delete comes back", () =>
  withPlayers({ agents: ["alice", "bob"], packages }, async ({ alice, bob }) => {
    const [hers, his] = [new Holons(alice), new Holons(bob)];
    const commit = await saveAdaAndHerBook(hers);
    const [ada, notes] = [commit.idOf("Ada"), commit.idOf("Notes")];

    await expect.poll(() => his.related(ada, "AuthorOf")).toEqual(["Notes"]);
    await expect.poll(() => his.get(notes)).toEqual(await hers.get(notes));

    await his.delete(notes);

    await expect.poll(() => hers.related(ada, "AuthorOf")).toEqual([]);
  }));
