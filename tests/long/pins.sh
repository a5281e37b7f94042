#!/usr/bin/env bash
# sweet-stage resolves in a workspace that has MAP's pins. Nothing is compiled.
set -euo pipefail
cd "$(dirname "$0")/../.."
source tests/long/common.sh

checkout=$PWD
pins=(holochain@=0.7.1 rstest@0.26 sha2@=0.11.1 sha1@=0.11.0 digest@=0.11.3 uuid@=1.21.0)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# Prints each package that the package $1 depends on, down to the depth $2, as name@version.
packages() {
  cargo tree --locked --package "$1" --depth "$2" --prefix none | awk '{ print $1 "@" substr($2, 2) }' | sort -u
}

check() {
  local direct all pin name
  direct=$(packages harness 1)
  all=$(packages harness 100)
  for pin in "${pins[@]}" sweet-stage@; do
    grep "^${pin/=/}" <<<"$direct" || { echo "$pin is not in the tree" >&2; exit 1; }
  done
  # Their types pass between sweet-stage and Holochain, so two versions would not compile.
  for name in holochain holochain_types kitsune2_api lair_keystore_api sqlx tokio wasmer; do
    [[ $(grep -c "^$name@" <<<"$all") == 1 ]] || { echo "the tree has not one $name" >&2; exit 1; }
  done
  cargo tree --locked --invert portmapper --depth 0 | grep -F inert-portmapper
}

cd "$work"
mkdir -p harness/src
touch harness/src/lib.rs
printf '[workspace]\nresolver = "3"\nmembers = ["harness"]\n' >Cargo.toml
printf '[package]\nname = "harness"\nedition = "2024"\n\n[dependencies]\n' >harness/Cargo.toml
for pin in "${pins[@]}"; do printf '%s = "%s"\n' "${pin%@*}" "${pin#*@}"; done >>harness/Cargo.toml
cargo generate-lockfile --quiet

say "added to a workspace that has a lock file"
printf '\n[dev-dependencies]\nsweet-stage.path = "%s"\n' "$checkout/crates/sweet-stage" >>harness/Cargo.toml
printf '\n[patch.crates-io]\nportmapper.path = "%s"\n' "$checkout/crates/inert-portmapper" >>Cargo.toml
cargo tree --quiet --depth 0
check

say "with a new lock file"
rm Cargo.lock
cargo generate-lockfile --quiet
check
say "sweet-stage resolves with ${pins[*]}"
