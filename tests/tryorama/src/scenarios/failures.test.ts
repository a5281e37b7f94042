import { ZomeCallError } from "dance-tryorama";
import { expect, test, vi } from "vitest";

import { withTwo } from "../support/workshop.js";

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

test("a scenario fails with the error of its test, and a call that never ends does not hold it", async () => {
  const failure = new Error("mine");
  const playing = withTwo(async (alice) => {
    alice.call("add", "loop in validate").catch(() => {});
    await alice.call("texts");
    throw failure;
  });

  await expect(playing).rejects.toBe(failure);
  await withTwo(async (alice) => expect(await alice.call("texts")).toEqual([]));
});
