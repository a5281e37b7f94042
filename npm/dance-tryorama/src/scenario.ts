/** A scenario: the conductors of one test, on a network that nothing else sees. */

import type { AppBundleSource } from "@holochain/client";

import { enableAndGetAgentApp } from "./cells.js";
import { Conductor, absolute, hasArc } from "./conductor.js";
import type { Player, PlayerApp } from "./players.js";
import { Control } from "./server.js";
import type { AppWithOptions, NetworkConfig, ScenarioOptions } from "./types.js";

/** The warnings about hApps that this process has printed. */
const warned = new Set<string>();

/** The conductors of one test. `runScenario` makes one and cleans it up. */
export class Scenario {
  /** It is the same in every scenario, so that they can use the same conductors one after another. */
  networkSeed = "dance-tryorama";
  conductors: Conductor[] = [];
  private connection?: Promise<Control>;
  private holdsDeliveries = false;

  constructor(private readonly options: ScenarioOptions = {}) {
    if (options.disableLocalServices) {
      throw new Error("dance-tryorama does not have disableLocalServices; use scenario.partition()");
    }
  }

  /** Adds a conductor that has no app. */
  addConductor(networkConfig?: NetworkConfig, label?: string): Promise<Conductor>;
  addConductor(networkConfig?: NetworkConfig): Promise<Conductor> {
    return this.newConductor(networkConfig);
  }

  /** Adds agents that have a conductor and a key, and no app yet. */
  async addPlayers(amount: number, networkConfig?: NetworkConfig): Promise<Player[]> {
    const players: Player[] = [];
    while (players.length < amount) players.push(await withKey(await this.newConductor(networkConfig)));
    return players;
  }

  /** Installs each app for the player in the same place. */
  async installAppsForPlayers(apps: AppWithOptions[], players: Player[]): Promise<PlayerApp[]> {
    if (apps.length !== players.length) throw new Error(`there are ${apps.length} apps for ${players.length} players`);
    if (apps.some((it) => it.options?.agentPubKey)) throw new Error("an app names an agent, but its player has one");
    return allSettledFirst(apps.map((app, place) => install(app, players[place]!)));
  }

  /** Installs one app for each player. */
  installSameAppForPlayers(app: AppWithOptions, players: Player[]): Promise<PlayerApp[]> {
    return this.installAppsForPlayers(Array<AppWithOptions>(players.length).fill(app), players);
  }

  /** Adds a player with an app. It may be called at any time. */
  async addPlayerWithApp(app: AppWithOptions): Promise<PlayerApp> {
    return (await this.addPlayersWithApps([app]))[0]!;
  }

  /** Adds several players with the same app. */
  addPlayersWithSameApp(app: AppWithOptions, amount: number): Promise<PlayerApp[]> {
    return this.addPlayersWithApps(Array<AppWithOptions>(amount).fill(app));
  }

  /** Adds one player for each app. */
  async addPlayersWithApps(apps: AppWithOptions[]): Promise<PlayerApp[]> {
    const players: Player[] = [];
    for (const { appBundleSource, options } of apps) {
      players.push(await withKey(await this.newConductor(options?.networkConfig, appBundleSource)));
    }
    // As in Tryorama, the caller's object keeps the seed, so a later `installApp` of it joins the same DNA.
    for (const app of apps) app.options = { ...app.options, networkSeed: app.options?.networkSeed ?? this.networkSeed };
    return this.installAppsForPlayers(apps, players);
  }

  /** The agents of a scenario know each other from the start, so nothing is left to do. */
  shareAllAgents(): Promise<void> {
    return addAllAgentsToAllConductors(this.conductors);
  }

  /** From now on, players reach only the others of their group. Each must be in one. */
  async partition(groups: Pick<Player, "agentPubKey">[][]): Promise<void> {
    const keys = groups.map((group) => group.map((it) => it.agentPubKey));
    await (await this.control()).ask("partition", { groups: keys });
  }

  /** Ends a partition. */
  async heal(): Promise<void> {
    await (await this.control()).ask("heal", null);
  }

  /** From now on, writes reach other players only in `dhtSync`. Remote calls and signals still pass. */
  holdDeliveries(): Promise<void> {
    return this.hold(true);
  }

  /** Lets writes be delivered in the background again. */
  releaseDeliveries(): Promise<void> {
    return this.hold(false);
  }

  /** Moves every conductor's clock, and runs each scheduled function at its time. Gives how many ran. */
  async advanceTime(milliseconds: number): Promise<number> {
    if (!Number.isSafeInteger(milliseconds) || milliseconds < 0) {
      throw new RangeError(`advanceTime takes a whole number of milliseconds, 0 or more, and not ${milliseconds}`);
    }
    return (await this.control()).ask("advance_time", { milliseconds });
  }

  /**
   * What has gone wrong in the zomes that no call showed, such as a `post_commit` that failed, since
   * this was last asked. Those that are left at the end are printed, and a race between callbacks fails the test.
   */
  async takeFaults(): Promise<string[]> {
    const faults = await (await this.connection)?.ask("take_faults", null);
    return faults?.map((it) => it.text) ?? [];
  }

  /** The last 200 lines that zomes have logged in the test's calls, since this was last asked. */
  async takeLog(): Promise<string[]> {
    return this.connection ? (await this.connection).ask("take_log", null) : [];
  }

  /** Stops every conductor. Each can be started again. */
  async shutDown(): Promise<void> {
    await Promise.all(this.conductors.map((it) => it.shutDown()));
  }

  /** Ends the scenario, and gives its conductors back to the pool. */
  async cleanUp(): Promise<void> {
    const [control, conductors] = [await this.connection?.catch(() => undefined), this.conductors];
    [this.connection, this.conductors] = [undefined, []];
    if (!control) return;
    try {
      await Promise.all(conductors.map((it) => it.end()));
      const faults = await control.ask("take_faults", null);
      for (const { text } of faults.filter((it) => !it.fails_the_test)) console.warn(`dance-tryorama: ${text}`);
      for (const warning of await control.ask("end", null)) {
        if (!warned.has(warning)) console.warn(`dance-tryorama: ${warning}`);
        warned.add(warning);
      }
      const race = faults.find((it) => it.fails_the_test);
      if (race) throw new Error(`${race.text}. Write with relaxed ordering, or accept it with scenario.takeFaults().`);
    } finally {
      await control.close();
    }
  }

  /** The first hApp of a scenario decides on its Holochain. */
  private control(source?: AppBundleSource): Promise<Control> {
    const connect = async (): Promise<Control> => {
      const control = await Control.connect(source && absolute(source));
      if (this.holdsDeliveries) await control.ask("hold_deliveries", { holds: true });
      return control;
    };
    return (this.connection ??= connect());
  }

  private async hold(holds: boolean): Promise<void> {
    this.holdsDeliveries = holds;
    await (await this.connection)?.ask("hold_deliveries", { holds });
  }

  private async newConductor(config?: NetworkConfig, source?: AppBundleSource): Promise<Conductor> {
    const control = await this.control(source);
    const number = await control.ask("add_conductor", { has_arc: hasArc(config) });
    const conductor = new Conductor(control, number, hasArc(config), this.options.timeout);
    this.conductors.push(conductor);
    await conductor.startUp();
    return conductor;
  }
}

async function withKey(conductor: Conductor): Promise<Player> {
  return { conductor, agentPubKey: await conductor.adminWs().generateAgentPubKey() };
}

async function install(app: AppWithOptions, { conductor, agentPubKey }: Player): Promise<PlayerApp> {
  const info = await conductor.installApp({ ...app, options: { ...app.options, agentPubKey } });
  const [{ token }, port] = await Promise.all([
    conductor.adminWs().issueAppAuthenticationToken({ installed_app_id: info.installed_app_id }),
    conductor.attachAppInterface(),
  ]);
  const appWs = await conductor.connectAppWs(token, port);
  if (app.options?.signalHandler) appWs.on("signal", app.options.signalHandler);
  return { conductor, appWs, ...(await enableAndGetAgentApp(conductor.adminWs(), appWs, info)) };
}

/** As `Promise.all`, but nothing is still under way when it fails. */
async function allSettledFirst<T>(promises: Promise<T>[]): Promise<T[]> {
  await Promise.allSettled(promises);
  return Promise.all(promises);
}

/** The conductors of one scenario know each other's agents already. It fails for any others. */
export function addAllAgentsToAllConductors(conductors: Conductor[]): Promise<void> {
  const areTogether = conductors.every((it) => it.control === conductors[0]!.control);
  return areTogether ? Promise.resolve() : Promise.reject(new Error("conductors of different scenarios cannot meet"));
}

/** Plays a test on a new scenario, and ends that however the test ends. No files are left, whatever `cleanUp` says. */
export async function runScenario(
  testScenario: (scenario: Scenario) => Promise<void>,
  _cleanUp = true,
  options?: ScenarioOptions,
): Promise<void> {
  const scenario = new Scenario(options);
  try {
    await testScenario(scenario);
  } catch (error) {
    await printLog(scenario);
    await scenario.cleanUp().catch((later: unknown) => console.error("dance-tryorama:", later));
    throw error;
  }
  if (process.env.TRYORAMA_LOG_LEVEL) await printLog(scenario);
  await scenario.cleanUp();
}

async function printLog(scenario: Scenario): Promise<void> {
  // A server that has gone is told of by what follows.
  const lines = await scenario.takeLog().catch(() => []);
  if (lines.length) console.error(["dance-tryorama: the zomes logged:", ...lines].join("\n  "));
}
