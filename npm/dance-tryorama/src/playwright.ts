/** Playwright's `test`, with a scenario and with pages that are connected to its players. */

import { signZomeCall, type CallZomeRequest } from "@holochain/client";
import { test as base, type BrowserContext, type Page } from "@playwright/test";

import type { PlayerApp } from "./players.js";
import { Scenario } from "./scenario.js";

export { expect } from "@playwright/test";

const SIGNER = "__danceSignZomeCall";

/** What `test` gives besides Playwright's own fixtures. */
export interface Fixtures {
  /** It is cleaned up after the test. */
  scenario: Scenario;
  /** Opens a blank page, in a browser context of its own, whose `AppWebsocket.connect()` reaches this player. */
  pageFor: (player: PlayerApp) => Promise<Page>;
}

/** Gives every page of `context` what a Holochain launcher gives it: a port, a token and a signer. */
export async function connectPages(context: BrowserContext, { conductor, appId }: PlayerApp): Promise<void> {
  const port = await conductor.attachAppInterface({ allowed_origins: "*", installed_app_id: appId });
  const { token } = await conductor
    .adminWs()
    .issueAppAuthenticationToken({ installed_app_id: appId, single_use: false, expiry_seconds: 0 });
  await context.exposeFunction(SIGNER, async (request: CallZomeRequest) => {
    await conductor.authorize(request.cell_id);
    return signZomeCall(request);
  });
  const launcher = { APP_INTERFACE_PORT: port, APP_INTERFACE_TOKEN: token, INSTALLED_APP_ID: appId };
  await context.addInitScript(
    ({ launcher, signer }) => {
      const signZomeCall = (request: unknown): unknown =>
        (Reflect.get(globalThis, signer) as (request: unknown) => unknown)(request);
      Object.assign(globalThis, { __HC_LAUNCHER_ENV__: launcher, __HC_ZOME_CALL_SIGNER__: { signZomeCall } });
    },
    { launcher, signer: SIGNER },
  );
}

/** Use it in the place of the `test` of `@playwright/test`. */
export const test = base.extend<Fixtures>({
  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
  scenario: async ({}, use) => {
    const scenario = new Scenario();
    await use(scenario);
    await scenario.cleanUp();
  },
  pageFor: async ({ browser, scenario }, use) => {
    const contexts: BrowserContext[] = [];
    await use(async (player) => {
      if (!scenario.conductors.includes(player.conductor)) throw new Error("the player is not of this test's scenario");
      const context = await browser.newContext();
      contexts.push(context);
      await connectPages(context, player);
      return context.newPage();
    });
    await Promise.all(contexts.map((it) => it.close()));
  },
});
