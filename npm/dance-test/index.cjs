// Finds the programs, which come in a package of their own for each platform.

const { version } = require("./package.json");

/** @returns {string} The path of `dance`. */
exports.program = function program() {
  const name = `dance-test-${process.platform}-${process.arch}`;
  let found;
  try {
    found = require(`${name}/package.json`).version;
  } catch (cause) {
    throw new Error(`the package ${name} is not installed; install it, or build dance from source if there is none`, {
      cause,
    });
  }
  if (found !== version) throw new Error(`dance-test is at version ${version}, and ${name} at ${found}`);
  return require.resolve(`${name}/bin/dance`);
};
