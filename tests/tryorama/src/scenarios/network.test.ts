import { areDhtsSynced, dhtSync, integratedOpsCount, pause } from "dance-tryorama";
import { expect, test } from "vitest";

import { ask, dnaOf, join, startAgain, sync, withTwo } from "../support/workshop.js";

const HOUR_MS = 3_600_000;
/** Several times the delay of a delivery in the background. */
const LONG_ENOUGH_MS = 1000;

test("writes are delivered in the background, time after time", () =>
  withTwo(async (alice, bob) => {
    for (const count of [1, 2, 3]) {
      await (count % 2 ? alice : bob).call("add", `note ${count}`);
      await expect.poll(() => Promise.all([alice.call("count"), bob.call("count")])).toEqual([count, count]);
    }
  }));

test("dhtSync brings what a post_commit wrote, and ends while others go on writing", () =>
  withTwo(async (alice, bob) => {
    await alice.call("add", "write after");
    await sync([alice, bob]);
    expect(await bob.call("texts")).toEqual(["write after", "written after"]);

    let [written, isBusy] = [2, true];
    const writing = (async () => {
      for (; isBusy; written++) await alice.call("add", `note ${written}`).then(() => pause(20));
    })();
    for (let round = 0; round < 5; round++) await sync([alice, bob]).then(() => pause(100));
    isBusy = false;
    await writing;
    await expect.poll(() => bob.call("count")).toBe(written);
  }));

test("held deliveries wait for dhtSync or for their release", () =>
  withTwo(async (alice, bob, scenario) => {
    await scenario.holdDeliveries();
    await alice.call("add", "one");
    await pause(LONG_ENOUGH_MS);
    expect([await bob.call("texts"), await areDhtsSynced([alice, bob], dnaOf(alice))]).toEqual([[], false]);

    await sync([alice, bob]);
    expect([await bob.call("texts"), await areDhtsSynced([alice, bob], dnaOf(alice))]).toEqual([["one"], true]);

    await alice.call("add", "two");
    await scenario.releaseDeliveries();
    await expect.poll(() => bob.call("texts")).toEqual(["one", "two"]);
  }));

test("nothing crosses a partition, and dhtSync says who lacks what", () =>
  withTwo(async (alice, bob, scenario) => {
    await sync([alice, bob]);
    await scenario.partition([[alice], [bob]]);
    await alice.call("add", "apart");

    await expect(ask(alice, bob, "caller")).rejects.toThrow("no answer");
    await expect(sync([alice, bob], 300)).rejects.toThrow(
      /player2 lacks player1's Create #\d[^]*a partition lies between/,
    );

    await scenario.heal();
    await expect.poll(() => bob.call("texts")).toEqual(["apart"]);
    await expect(scenario.partition([[alice]])).rejects.toThrow('leaves out "player2"');
  }));

test("a wait that cannot mean anything fails", () =>
  withTwo((alice) =>
    withTwo(async (_same, bob) => {
      await expect(dhtSync([], dnaOf(alice))).rejects.toThrow("no player");
      await expect(sync([alice, bob])).rejects.toThrow("different scenarios");
      await expect(integratedOpsCount(bob, bob.cells[0]!.cell_id, 1, 1, 0)).rejects.toThrow(
        /\d+ ops are integrated, and not 1/,
      );
    }),
  ));

test("an author gets validation receipts", () =>
  withTwo(async (alice) => {
    const note = await alice.call("add", "mine");

    await expect.poll(() => alice.call("receipts", note)).toBeGreaterThan(0);
  }));

test("signals come in order, and none of a burst is lost", () =>
  withTwo(async (alice, bob) => {
    await alice.call("count_aloud", 200);
    await alice.call("tell", [[bob.agentPubKey], ["one", "two"]]);

    await expect.poll(() => alice.heard).toEqual([...Array(200).keys()]);
    await expect.poll(() => bob.heard).toEqual(["one", "two"].map((it) => [it, alice.agentPubKey]));
  }));

test("the clock is the real one until it is moved, also for a newcomer, and not for the next scenario", async () => {
  const expectLead = async (player: Parameters<typeof startAgain>[0], lead: number) => {
    const [before, now, after] = [Date.now(), (await player.call<number>("now")) / 1000 - lead, Date.now()];
    expect(now).toBeGreaterThanOrEqual(before - 50);
    expect(now).toBeLessThanOrEqual(after + 1);
  };
  await withTwo(async (alice, bob, scenario) => {
    await expectLead(alice, 0);
    await scenario.advanceTime(24 * HOUR_MS);
    await expectLead(bob, 24 * HOUR_MS);
    await expectLead(await join(scenario), 24 * HOUR_MS);
    await alice.call("add", "tomorrow");
    await expect.poll(() => bob.call("texts")).toEqual(["tomorrow"]);
    await expect(scenario.advanceTime(-1)).rejects.toThrow("0 or more");
  });
  await withTwo((alice) => expectLead(alice, 0));
});

test("a scheduled function runs by itself and when the clock is moved, and only a persisted one outlasts a restart", () =>
  withTwo(async (alice, _bob, scenario) => {
    await alice.call("start", "hourly");
    await expect.poll(() => alice.heard).toEqual(["hourly"]);
    expect(await scenario.advanceTime(2.5 * HOUR_MS)).toBe(2);

    await alice.call("start", "nightly");
    await expect.poll(() => alice.heard).toContain("nightly");
    await alice.conductor.shutDown();
    await startAgain(alice);
    expect(await scenario.advanceTime(24 * HOUR_MS)).toBe(1);
  }));
