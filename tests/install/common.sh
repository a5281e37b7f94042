# What the checks of installing share. It leaves the shell in the root of the checkout.

checkout=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
cd "$checkout"
source tests/long/common.sh
# Fixed paths, so that a second run finds its builds.
work=$cache/install
built=target/wasm32-unknown-unknown/release

# Builds the forum, which has hdk 0.7.1, and packs a hApp that has hdk 0.7.0 and works on no other.
build_happs() {
  npm run --silent build:forum
  mkdir -p "$work"
  (cd holochain-0.7.0 && cargo run --locked --quiet -p checks-on-0-7-0 --example pack -- "$work")
}

# Goes into a new folder that has a copy of the forum, with its zomes built.
enter_a_forum() {
  cd "$(mktemp -d "$work/users/forum.XXXX")"
  git -C "$checkout" archive HEAD:examples/forum | tar -x
  mkdir -p "$built"
  cp "$checkout/examples/forum/$built"/*.wasm "$built"
}

# Tests a hApp of each hdk with the shell's `dance`, as their authors would.
try_both_hdks() {
  enter_a_forum
  dance test --strict --no-build
  cd "$(mktemp -d "$work/users/greetings.XXXX")"
  cp "$work/granting.happ" .
  dance new --happ granting.happ .
  dance test --strict
}
