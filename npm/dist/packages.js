// Packs the npm packages: `packages.js PROGRAMS OUTPUT VERSION PLATFORM...`.
// PROGRAMS is the folder that the archive holds, and becomes the package of this platform.

import { execFileSync } from "node:child_process";
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

const [programs, output, version, ...platforms] = process.argv.slice(2);

/**
 * @param {string} folder
 * @param {object} manifest
 */
function pack(folder, manifest) {
  writeFileSync(join(folder, "package.json"), `${JSON.stringify({ ...manifest, version }, null, 2)}\n`);
  execFileSync("npm", ["pack", "--silent", "--workspaces=false", "--pack-destination", output], { cwd: folder });
}

/**
 * The sources name no package of ours, which npm would look for in its registry.
 * @param {string} name
 * @param {object} dependencies
 */
function packFromSources(name, dependencies) {
  const folder = join(dirname(programs), name);
  cpSync(join("npm", name), folder, { recursive: true });
  cpSync("LICENSE", join(folder, "LICENSE"));
  const manifest = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  pack(folder, { ...manifest, ...dependencies, scripts: undefined });
}

pack(programs, {
  name: `dance-test-${process.platform}-${process.arch}`,
  description: `The programs of dance-test, for ${process.platform} on ${process.arch}.`,
  license: "SEE LICENSE IN THIRD-PARTY-LICENSES.txt",
  os: [process.platform],
  cpu: [process.arch],
  preferUnplugged: true,
});
packFromSources("dance-test", {
  optionalDependencies: Object.fromEntries(platforms.map((platform) => [`dance-test-${platform}`, version])),
});
packFromSources("dance-tryorama", { dependencies: { "dance-test": version } });
