#!/usr/bin/env bash
# Runs sweet-stage's tests on Holochain 0.7.0, and gives one `dance` hApps of both releases.
set -euo pipefail
cd "$(dirname "$0")/../.."
source tests/long/common.sh

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# Serves the hApp $2 on the release $1, or if that is empty on its own, until it is ready or has failed.
# It must print the rest.
serves() {
  local text
  coproc server { DANCE_HOLOCHAIN=$1 confined "$work/dance" serve --happ "$work/$2" 2>"$work/said"; }
  local process=$server_PID input=${server[1]}
  head -1 <&"${server[0]}" >"$work/ready"
  exec {input}>&-
  wait "$process" || true
  cat "$work/said" "$work/ready" | tee "$work/all"
  for text in "${@:3}"; do
    grep -qF -- "$text" "$work/all" || { echo "$2 on ${1:-its own release} did not say: $text" >&2; exit 1; }
  done
}

say "dance, and its program for 0.7.1"
export DANCE_PROGRAMS=$work
cargo build -p dance-cli
cp "$CARGO_TARGET_DIR/debug/dance" "$work"
cargo build -p dance-holochain-0-7-1
cp "$CARGO_TARGET_DIR/debug/dance-holochain-0-7-1" "$work"
cargo run --quiet -p pack-happ -- "$work/holons.happ"

cd holochain-0.7.0
packages=(--locked -p dance-holochain-0-7-0 -p checks-on-0-7-0)
say "the build on 0.7.0"
cargo build "${packages[@]}" --bins --examples --tests
cp "$CARGO_TARGET_DIR/debug/dance-holochain-0-7-0" "$work"
"$CARGO_TARGET_DIR/debug/examples/pack" "$work"

say "each hApp on its own release, and on the other"
serves '' granting.happ '"holochain":"0.7.0"'
serves '' holons.happ '"holochain":"0.7.1"'
serves 0.7.0 holons.happ 'wants Holochain 0.7.1'
serves 0.7.1 plain.happ 'wants Holochain 0.7.0' '"holochain":"0.7.1"'
serves 0.7.1 granting.happ 'only if it makes no capability grant'

say "a case on each release"
echo '{version: 1, cases: [{name: a, steps: [{call: init}]}]}' >"$work/a.yaml"
confined "$work/dance" test --happ "$work/granting.happ" "$work/a.yaml"
DANCE_HOLOCHAIN=0.7.1 confined "$work/dance" test --happ "$work/granting.happ" "$work/a.yaml" 2>"$work/said" && exit 1 || [[ $? == 2 ]]
grep -F 'wants Holochain 0.7.0' "$work/said"

say "the tests on 0.7.0"
cargo test "${packages[@]}" --tests

say "Clippy on 0.7.0"
cargo clippy --locked --workspace --all-targets -- -D warnings
