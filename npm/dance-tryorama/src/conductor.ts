/** One conductor of a scenario, and its websockets. */

import { randomUUID } from "node:crypto";
import { resolve } from "node:path";

import {
  AdminWebsocket,
  AppWebsocket,
  type AppAuthenticationToken,
  type AppBundleSource,
  type AppInfo,
  type AttachAppInterfaceRequest,
  type CellId,
} from "@holochain/client";

import type { Control } from "./server.js";
import { Signer, mendGrants } from "./signing.js";
import { _ALLOWED_ORIGIN, close } from "./sockets.js";
import type { AgentsAppsOptions, AppWithOptions, NetworkConfig } from "./types.js";
import { throwWithTraces } from "./zome-error.js";

/** @internal The server has another working folder. */
export function absolute(source: AppBundleSource): AppBundleSource {
  return source.type === "path" ? { type: "path", value: resolve(source.value) } : source;
}

/** @internal */
export function hasArc({ targetArcFactor = 1 }: NetworkConfig = {}): boolean {
  return targetArcFactor !== 0;
}

/** A conductor. Get one from a `Scenario`. */
export class Conductor {
  private admin?: AdminWebsocket;
  private apps: AppWebsocket[] = [];
  private readonly signer = new Signer();

  /** @internal */
  constructor(
    /** @internal */
    readonly control: Control,
    private readonly number: number,
    private readonly hasArc: boolean,
    private readonly timeout?: number,
  ) {}

  /** Starts the conductor again after `shutDown`, on the data that it had. */
  async startUp(): Promise<void> {
    if (this.admin) return;
    const url = new URL(await this.control.ask("start_up", { conductor: this.number }));
    this.admin = await AdminWebsocket.connect({ url, defaultTimeout: this.timeout });
    mendGrants(this.admin, this.control.server.holochain);
    this.signer.watch(this.admin);
  }

  /** Stops the conductor, and closes its websockets. It gives 0, or null if it was not running. */
  async shutDown(): Promise<number | null> {
    if (!this.admin) return null;
    await this.disconnect();
    await this.control.ask("shut_down", { conductor: this.number });
    return 0;
  }

  /** The client of the admin interface. */
  adminWs(): AdminWebsocket {
    if (!this.admin) throw new Error("the conductor is shut down, so it has no admin websocket");
    return this.admin;
  }

  /** Opens an app interface on loopback, and gives its port. */
  async attachAppInterface(request: AttachAppInterfaceRequest = { allowed_origins: _ALLOWED_ORIGIN }): Promise<number> {
    return (await this.adminWs().attachAppInterface(request)).port;
  }

  /** Connects to an app interface. The first call of each cell gets itself the right to sign. */
  async connectAppWs(token: AppAuthenticationToken, port: number): Promise<AppWebsocket> {
    const url = new URL(`ws://127.0.0.1:${port}`);
    const wsClientOptions = { origin: _ALLOWED_ORIGIN };
    const app = await AppWebsocket.connect({ url, token, wsClientOptions, defaultTimeout: this.timeout });
    this.apps.push(app);
    throwWithTraces(app);
    const callZome = app.callZome.bind(app);
    app.callZome = async (request, timeout) => {
      const cell =
        "role_name" in request && request.role_name
          ? app.getCellIdFromRoleName(request.role_name, app.cachedAppInfo ?? (await app.appInfo()))
          : "cell_id" in request && request.cell_id;
      if (cell) await this.authorize(cell);
      return callZome(request, timeout);
    };
    return app;
  }

  /** Installs an app, for a new agent unless the options name one. It is not enabled yet. */
  async installApp({ appBundleSource, options = {} }: AppWithOptions): Promise<AppInfo> {
    return this.adminWs().installApp({
      source: absolute(appBundleSource),
      agent_key: options.agentPubKey,
      installed_app_id: options.installedAppId ?? `app-${randomUUID()}`,
      network_seed: options.networkSeed,
      roles_settings: options.rolesSettings,
    });
  }

  /** Installs several apps. */
  installAgentsApps({ agentsApps }: AgentsAppsOptions): Promise<AppInfo[]> {
    return Promise.all(agentsApps.map((app) => this.installApp(app)));
  }

  /** It fails if it would change the arc, which is chosen when the conductor is added. */
  setNetworkConfig(config: NetworkConfig): void {
    if (hasArc(config) === this.hasArc) return;
    throw new Error("dance-tryorama does not have setNetworkConfig for another targetArcFactor");
  }

  /** Not supported. */
  getTmpDirectory(): string {
    throw new Error("dance-tryorama does not have getTmpDirectory");
  }

  /** Not supported. */
  static create(): Promise<Conductor> {
    return Promise.reject(new Error("dance-tryorama does not have Conductor.create; use scenario.addConductor()"));
  }

  /** @internal */
  authorize(cell: CellId): Promise<void> {
    return this.signer.authorize(cell, () => this.adminWs());
  }

  /** @internal For the end of its scenario. */
  async end(): Promise<void> {
    await this.disconnect();
    this.signer.forget();
  }

  private async disconnect(): Promise<void> {
    const clients = [...this.apps, ...(this.admin ? [this.admin] : [])];
    [this.admin, this.apps] = [undefined, []];
    await Promise.all(clients.map((it) => close(it.client)));
  }
}
