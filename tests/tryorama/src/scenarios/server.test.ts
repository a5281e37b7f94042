import { execFile } from "node:child_process";
import { promisify } from "node:util";

import { WsClient } from "@holochain/client";
import { expect, test } from "vitest";

import { workshop as happ } from "../support/happs.js";
import { serversOf } from "../support/servers.js";
import { withTwo } from "../support/workshop.js";

const run = (code: string, env = {}) =>
  promisify(execFile)(process.execPath, ["--input-type=module", "-e", code], { env: { ...process.env, ...env } });

const SCENARIO = `
  const { runScenario } = await import("dance-tryorama");
  await runScenario((it) => it.addPlayerWithApp({ appBundleSource: { type: "path", value: ${JSON.stringify(happ)} } }));`;

test("the workers of a run share one server, which ends with the run", async () => {
  const worker = `${SCENARIO}
    const file = (await import("node:os")).tmpdir() + "/dance-serve-" + process.ppid + "-0.7.1.log";
    process.send(JSON.parse((await import("node:fs")).readFileSync(file, "utf8").split("\\n")[0]).pid, () => process.exit());`;
  const { stdout } = await run(`
    import { spawn } from "node:child_process";
    import { once } from "node:events";
    const work = async () => {
      const child = spawn(process.execPath, ["--input-type=module", "-e", ${JSON.stringify(worker)}], { stdio: [0, 1, 2, "ipc"] });
      return (await Promise.all([once(child, "message"), once(child, "exit")]))[0][0];
    };
    console.log(JSON.stringify([process.pid, ...(await Promise.all([work(), work()])), await work()]));`);
  const [owner, ...servers] = JSON.parse(stdout) as number[];

  expect(servers).toEqual([servers[0], servers[0], servers[0]]);
  await expect.poll(() => serversOf(owner!)).toEqual([]);
});

test("the server admits nobody without its secret, and another takes over if it dies", async () => {
  await withTwo(async () => {});
  const [{ url, pid }] = (await serversOf(process.ppid)) as [{ url: string; pid: number }];
  await expect(WsClient.connect(new URL("/", url))).rejects.toThrow("400");

  const dying = withTwo(async (_alice, _bob, scenario) => {
    process.kill(pid, "SIGTERM");
    await expect.poll(() => scenario.heal().catch(String)).toContain("its server has stopped");
  });
  await expect(dying).rejects.toThrow("its server has stopped");
  await withTwo(async (alice) => expect(await alice.call("texts")).toEqual([]));
});

test("a missing program is named", async () => {
  await expect(run(SCENARIO, { DANCE_BIN: "no-dance-here" })).rejects.toThrow("cannot run no-dance-here");
});
