import { ZomeCallError, pause } from "dance-tryorama";
import { expect, test, vi } from "vitest";

import { join, sync, withTwo } from "../support/workshop.js";

const failureOf = (call: Promise<unknown>) => call.catch((error: unknown) => error) as Promise<ZomeCallError>;

test("a failed call has its own trace, outside its message", () =>
  withTwo(async (alice, bob) => {
    const [error] = await Promise.all([failureOf(alice.call("add", "spam")), alice.call("count"), bob.call("count")]);

    expect(error).toBeInstanceOf(ZomeCallError);
    expect(error.message).toContain("no spam");
    expect(error.message).not.toContain("create_link");
    expect(error.trace[0]).toContain('player1: add("spam")');
    expect(error.trace.join("\n")).toMatch(/create_link[^]*Invalid: no spam/);
    expect(error.trace.join("\n")).not.toContain("count");
    expect((error.cause as Error).message).toContain(error.trace[0]);
  }));

test("the trace follows a remote call, and the log comes with it", () =>
  withTwo(async (alice, bob) => {
    const remote = await failureOf(alice.call("ask", [bob.agentPubKey, "crash", null]));
    const logged = await failureOf(alice.call("add", { not: "text" }));

    expect(remote.trace.join("\n")).toMatch(/player1: ask\(\[<player2>[^]*player2: crash\(\) -> error/);
    expect(logged.log.join()).toMatch(/^player1: ERROR .*output_type/);
  }));

test("a fault that no call showed can be taken, and is printed otherwise", async () => {
  const warn = vi.spyOn(console, "warn").mockReturnValue();
  await withTwo(async (alice, bob, scenario) => {
    expect(await scenario.takeFaults()).toEqual([]);
    await alice.call("add", "fail after");
    expect(await scenario.takeFaults()).toEqual([expect.stringMatching(/player1's post_commit failed: .*no room/)]);
    await alice.call("tell", [[bob.agentPubKey], ["panic"]]);
  });

  expect(warn.mock.calls).toEqual([[expect.stringContaining("player2's recv_remote_signal failed")]]);
  warn.mockRestore();
});

test("handlers that would collide on Holochain fail the scenario, unless they write relaxed or in turn", async () => {
  const play = (text: string, atOnce: number) =>
    withTwo(async (alice, bob) => {
      for (let written = atOnce; written <= 3 * atOnce; written += atOnce) {
        await Promise.all([...Array(atOnce).keys()].map(() => alice.call("tell", [[bob.agentPubKey], [text]])));
        await expect.poll(() => bob.call("count")).toBe(written);
        await sync([alice, bob]);
      }
    });

  await expect(play("write", 10)).rejects.toThrow("both write to one chain in strict order");
  await play("write relaxed", 10);
  await play("write", 1);
});

test("a scenario that fails prints what its zomes logged", async () => {
  const [error, warn] = [vi.spyOn(console, "error").mockReturnValue(), vi.spyOn(console, "warn").mockReturnValue()];
  const playing = withTwo(async (alice) => {
    await alice.call("complain", "out of ink");
    throw new Error("mine");
  });

  await expect(playing).rejects.toThrow("mine");
  expect(error.mock.calls).toEqual([[expect.stringMatching(/player1: ERROR .*out of ink/)]]);
  for (const spy of [error, warn]) spy.mockRestore();
});

test("a scenario fails with the error of its test, and a call that never ends does not hold it", async () => {
  const failure = new Error("mine");
  const playing = withTwo(async (alice, bob, scenario) => {
    alice.call("add", "loop in validate").catch(() => {});
    join(scenario).catch(() => {});
    await pause(500);
    await bob.call("texts");
    throw failure;
  });

  await expect(playing).rejects.toBe(failure);
  await withTwo(async (alice) => expect(await alice.call("texts")).toEqual([]));
});
