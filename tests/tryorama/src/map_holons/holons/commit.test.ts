import { expect, test } from "vitest";

import { Holons, draft, properties } from "../../support/holons.js";
import { withPlayers } from "dance-tryorama/serve";
import { packages, saveAdaAndHerBook } from "./library.js";

test("a committed holon reads back by id and by key", () =>
  withPlayers({ packages }, async ({ alice }) => {
    const holons = new Holons(alice);
    const before = await holons.getAll();
    const values = { Title: "Σημειώσεις", Pages: 66, InPrint: false };

    const commit = await holons.commit(draft("Notes", values));

    expect(commit.status).toEqual({ StringValue: "Complete" });
    const saved = await holons.get(commit.idOf("Notes"));
    expect(saved.property_map).toEqual(properties({ Key: "Notes", ...values }));
    expect(await holons.getByKey("Notes")).toEqual(saved);
    expect(await holons.getAll()).toHaveLength(before.length + 1);
  }));

test("a relationship is saved with its inverse, and a delete hides both", () =>
  withPlayers({ packages }, async ({ alice }) => {
    const holons = new Holons(alice);
    const commit = await saveAdaAndHerBook(holons);
    expect(await holons.related(commit.idOf("Notes"), "AuthoredBy")).toEqual(["Ada"]);
    expect(await holons.related(commit.idOf("Ada"), "AuthorOf")).toEqual(["Notes"]);

    await holons.delete(commit.idOf("Notes"));

    expect(await holons.related(commit.idOf("Ada"), "AuthorOf")).toEqual([]);
    await expect(holons.get(commit.idOf("Notes"))).rejects.toMatchObject({ kind: "HolonNotFound" });
  }));

test("an invalid holon is rejected with its findings, and saved once corrected", () =>
  withPlayers({ packages }, async ({ alice }) => {
    const holons = new Holons(alice);
    const DescribedBy = [await holons.saved("Ship.HolonType")];
    const ship = (Decks: number) => draft("Beagle", { CallSign: "HMSB", Seaworthy: true, Decks }, { DescribedBy });

    const rejected = await holons.commit(ship(13));

    expect(rejected.status).toEqual({ StringValue: "Rejected" });
    expect(rejected.holons[0]?.findings).toMatchObject([
      { rule_key: "IntegerRange.ValidationRule", subject: { Value: { holon_identity: "Beagle", property: "Decks" } } },
    ]);
    await expect(holons.getByKey("Beagle")).rejects.toMatchObject({ kind: "HolonNotFound" });
    expect((await holons.commit(ship(12))).status).toEqual({ StringValue: "Complete" });
  }));
