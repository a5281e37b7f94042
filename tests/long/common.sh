# What the scripts of the checks share. They source it from the root of the checkout.

cache=${XDG_CACHE_HOME:-$HOME/.cache}/dance-test
PATH=$PATH:$cache/tools/bin

say() { printf '\n== %s\n' "$*"; }

# Prints a JavaScript expression over `it`, the metadata of the workspace in the current folder.
metadata() {
  cargo metadata --no-deps --format-version 1 | node -p "const it = JSON.parse(fs.readFileSync(0)); $1"
}

# One target folder for every workspace that a check builds, so that they share what they can.
CARGO_TARGET_DIR=$(metadata it.target_directory)
export CARGO_TARGET_DIR

# Runs a program under whatever confines Cargo's tests.
confined() { ${CARGO_TARGET_X86_64_UNKNOWN_LINUX_GNU_RUNNER:-} "$@"; }

need_tool() {
  command -v "$1" >/dev/null || CARGO_PROFILE_DEV_DEBUG=false CARGO_TARGET_DIR=$cache/tools/target \
    cargo install --locked --debug --root "$cache/tools" "$1"
}
