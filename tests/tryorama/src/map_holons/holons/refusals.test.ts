import { readFile } from "node:fs/promises";

import { encode } from "@msgpack/msgpack";
import { expect, test } from "vitest";

import type { RequestEnvelope } from "../../support/envelopes.js";
import { Holons, draft, properties, staged, standalone } from "../../support/holons.js";
import { withPlayers, type Player } from "dance-tryorama/serve";
import { packages } from "./library.js";

const PROBES = "holons_test_probes";

/** Adds the coordinator that writes without the guest's own checks, so that Integrity is reached. */
async function addProbes(player: Player): Promise<void> {
  const wasm = await readFile(new URL(`../../../../../happ/wasm/${PROBES}.wasm`, import.meta.url));
  const zome = { name: PROBES, path: "probes.wasm", dependencies: [{ name: "holons_integrity" }] };
  await player.admin.updateCoordinators({
    cell_id: player.cells.get("holons")!,
    source: { type: "bundle", value: { manifest: { zomes: [zome] }, resources: { "probes.wasm": wasm } } },
  });
}

test("the Integrity zome refuses a node with an empty property name", () =>
  withPlayers({ packages }, async ({ alice }) => {
    await addProbes(alice);
    const create = (name: string) =>
      alice.call(PROBES, "probe_create_nodes", [encode({ property_map: properties({ [name]: "x" }) })]);

    await expect(create("Title")).resolves.toHaveLength(1);
    await expect(create("")).rejects.toThrow(
      "Validation failed while committing: MAP-PVL-1102: property name is empty",
    );
  }));

test("a bad envelope gets a typed refusal, and writes nothing", () =>
  withPlayers({ packages }, async ({ alice }) => {
    const holons = new Holons(alice);
    const before = await holons.getAll();
    const refusal = async (envelope: RequestEnvelope) => {
      const { status_code, error } = (await holons.send(envelope)).response;
      return [status_code, ...Object.keys(error ?? {})];
    };
    const request = standalone("commit");
    const staged_holons = { holons: [draft("Notes", {}, { Cites: [staged("Notes")] })] };

    expect(await refusal({ request, session: null })).toEqual(["BadRequest", "InvalidWireFormat"]);
    expect(await refusal({ request, session: { tx_id: 2, staged_holons } })).toEqual([
      "Conflict",
      "CrossTransactionReference",
    ]);
    expect(await refusal({ request: standalone("waltz"), session: { tx_id: 1 } })).toEqual([
      "NotImplemented",
      "NotImplemented",
    ]);
    expect(await refusal({ request: standalone("get_holon_by_id"), session: { tx_id: 1 } })).toEqual([
      "BadRequest",
      "InvalidParameter",
    ]);
    expect(await holons.getAll()).toEqual(before);
  }));
