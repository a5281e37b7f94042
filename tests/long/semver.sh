#!/usr/bin/env bash
# Compares every library that users can depend on with the last release, by cargo-semver-checks.
set -euo pipefail
cd "$(dirname "$0")/../.."
source tests/long/common.sh

release=74fe61d
need_tool cargo-semver-checks

# The tool would build Holochain twice for each library, so it is given rustdoc's JSON instead. Only
# rustdoc gets RUSTC_BOOTSTRAP, which would make Cargo build everything again.
mkdir -p "$cache/semver"
printf '#!/bin/sh\nRUSTC_BOOTSTRAP=1 exec rustdoc "$@"\n' >"$cache/semver/rustdoc"
chmod +x "$cache/semver/rustdoc"

# Describes the libraries of the workspace in the current folder, in the folder $1.
describe() {
  rm -rf "$1" "$1.partial" "$CARGO_TARGET_DIR"/doc/*.json
  RUSTDOC=$cache/semver/rustdoc \
    RUSTDOCFLAGS='-Zunstable-options --output-format=json --document-private-items --document-hidden-items --cap-lints=allow' \
    cargo doc --quiet --workspace --exclude notes-happ --lib --no-deps --all-features
  mkdir "$1.partial"
  for library in $(metadata 'it.packages.filter(p => !p.publish).flatMap(p => p.targets)
    .filter(t => t.kind.some(kind => /^r?lib$/.test(kind))).map(t => t.name).join(" ")'); do
    cp "$CARGO_TARGET_DIR/doc/$library.json" "$1.partial"
  done
  mv "$1.partial" "$1"
}

old=$cache/semver/$release-$(rustc --version | cut -d' ' -f2)
if [[ ! -d $old ]]; then (
  source=$cache/semver/source
  rm -rf "$source" && mkdir "$source"
  git archive "$release" | tar -xC "$source"
  cd "$source"
  # Under another version, Cargo cannot take our builds for these.
  find . -name Cargo.toml -exec sed -i 's/version = "0.1.0"/version = "0.0.1"/' {} +
  # The zomes' bytes are no part of the interface, and take minutes.
  echo 'fn main() { for zome in ["holons", "holons_integrity", "holons_test_probes"] {
    std::fs::write(format!("{}/{zome}.wasm", std::env::var("OUT_DIR").unwrap()), "").unwrap() } }' >happ/build.rs
  describe "$old"
); fi
describe "$cache/semver/current"

broken=()
for file in "$old"/*.json; do
  library=$(basename "$file" .json)
  say "$library"
  cargo semver-checks --release-type minor --baseline-rustdoc "$file" \
    --current-rustdoc "$cache/semver/current/$library.json" || broken+=("$library")
done
((${#broken[@]} == 0)) || { echo "These break programs written against $release: ${broken[*]}" >&2; exit 1; }
say "no library breaks a program written against $release"
