import { fileURLToPath } from "node:url";

import type { Page } from "@playwright/test";
import { expect, test } from "dance-tryorama/playwright";
import { context, type BuildContext } from "esbuild";

const at = (path: string) => fileURLToPath(new URL(path, import.meta.url));
const forum = { appBundleSource: { type: "path", value: at("../../../examples/forum/workdir/happ.yaml") } } as const;

let bundler: BuildContext;
let url: string;

test.beforeAll(async () => {
  const files = { entryPoints: [at("page/forum.ts")], outdir: at("page"), write: false };
  // The client names Node's `buffer` in a branch that no browser takes.
  bundler = await context({ ...files, bundle: true, format: "esm", external: ["buffer"] });
  url = `http://127.0.0.1:${(await bundler.serve({ host: "127.0.0.1", port: 0, servedir: at("page") })).port}`;
});
test.afterAll(() => bundler.dispose());

async function post(page: Page, title: string) {
  await page.getByLabel("Title").fill(title);
  await page.getByRole("button", { name: "Post" }).click();
}

test("each page is its own agent's, and sees the other's post once the partition has healed", async ({
  scenario,
  pageFor,
}) => {
  const [alice, bob] = await scenario.addPlayersWithApps([forum, forum]);
  const [hers, his] = [await pageFor(alice!), await pageFor(bob!)];
  await Promise.all([hers.goto(url), his.goto(url)]);
  await scenario.partition([[alice!], [bob!]]);

  await post(hers, "Hello");
  await post(his, "Anyone?");
  await expect(hers.getByRole("alert")).toHaveText("Posted");
  await expect(hers.getByRole("listitem")).toHaveText(["Hello"]);
  await expect(his.getByRole("listitem")).toHaveText(["Anyone?"]);

  await scenario.heal();
  await his.reload();
  await expect(his.getByRole("listitem")).toHaveText(["Hello", "Anyone?"]);
});

test("a page is told why its post was refused", async ({ scenario, pageFor }) => {
  const page = await pageFor(await scenario.addPlayerWithApp(forum));
  await page.goto(url);
  await post(page, " ");

  await expect(page.getByRole("alert")).toContainText("a title has 1 to 100 letters");
  await expect(page.getByRole("listitem")).toHaveCount(0);
});
