#!/usr/bin/env bash
# Uses the committed project from other folders: by git URL, from .crate files, and prebuilt.
#   check.sh            every route
#   check.sh memory     the routes that need no Holochain
#   check.sh prebuilt   the archive and the npm packages
set -euo pipefail

mode=${1:-full}
[[ $mode =~ ^(full|memory|prebuilt)$ ]] || { echo "usage: check.sh [memory|prebuilt]" >&2; exit 2; }
source "$(dirname "$0")/common.sh"
rm -rf "$work/origin.git" "$work/users" "$work/vendor"
[[ $mode == memory ]] || tests/install/prebuilt.sh
[[ $mode != prebuilt ]] || exit 0

url=file://$work/origin.git
own_target=$CARGO_TARGET_DIR
version=$(cargo pkgid -p dance-test | sed 's/.*[#@]//')
# `dance` installs from this commit too, so all routes share one build of Holochain.
patch_revision=$(git rev-parse HEAD)

# Starts a crate called $1 whose one test is tests/install/$2, with the dependency $3.
new_crate() {
  mkdir -p "$work/users/$1/tests"
  cd "$work/users/$1"
  cp "$checkout/tests/install/$2" tests/
  cp "$checkout/Cargo.lock" .
  printf '[package]\nname = "%s"\nedition = "2024"\n\n[workspace]\n\n[dev-dependencies]\n%s\n\n' "$1" "$3" >Cargo.toml
}

# The lines that the docs tell users to copy, with more patches from stdin.
add_documented_lines() {
  { echo '[patch.crates-io]'; cat; } >>Cargo.toml
  sed -n '/^\[patch.crates-io\]/,/^```$/p' "$checkout/docs/installing.md" | grep -v '^```\|^\[patch' |
    sed "s|\"URL\"|\"$url\", rev = \"$patch_revision\"|" >>Cargo.toml
}

vendored_patches() {
  for folder in "$work"/vendor/*; do
    printf '%s = { path = "%s" }\n' "$(basename "$folder" "-$version")" "$folder"
  done
}

# Runs the crate's test on each lane given. No test, or a live port mapper, is a failure.
run_on() {
  for lane in "$@"; do
    DANCE_LANE=$lane cargo test -- --nocapture 2>&1 | tee test.log
    grep -q 'test result: ok. 1 passed' test.log
    if grep -qi 'port mapper' test.log; then exit 1; fi
  done
}

dance() { confined "$work/users/installed/bin/dance" "$@"; }

# Runs a new package on the lane $1.
try_dance() {
  cd "$(mktemp -d "$work/users/package.XXXX")"
  dance new first
  dance test --lane "$1" first
}

say "a git origin, and the .crate files"
rm -f "$own_target"/package/*.crate
mkdir -p "$work/vendor" "$work/users"
git init --quiet --bare --initial-branch main "$work/origin.git"
git push --quiet "$work/origin.git" HEAD:refs/heads/main
if [[ $mode == full ]]; then
  npm run --silent package
  cargo run --quiet -p pack-happ -- "$work/users/app.happ"
else
  npm run --silent package:sources -- --exclude-lockfile
fi
for file in "$own_target"/package/{dance-{engine,report,source,test},happ-*,holon-*,holons-*,sweet-stage,zome-*}-"$version".crate; do
  tar -xmzf "$file" -C "$work/vendor"
done

export CARGO_TARGET_DIR=$work/target-memory
say "the library without Holochain, by git URL"
new_crate git-memory first_case.rs "dance-test = { git = \"$url\", default-features = false }"
if cargo tree --edges all | grep -q ' holochain v'; then echo "Holochain is in the tree" >&2; exit 1; fi
run_on memory

say "the library without Holochain, from .crate files"
new_crate crate-memory first_case.rs "dance-test = { version = \"$version\", default-features = false }"
{ echo '[patch.crates-io]'; vendored_patches; } >>Cargo.toml
run_on memory

say "dance without Holochain"
export XDG_DATA_HOME=$work/users/data
CARGO_TARGET_DIR=$work/target-memory-install \
  cargo install --force --locked --debug --root "$work/users/installed" --git "$url" dance-cli
dance --version | grep -F 'Holochain 0.7.1: not installed'
try_dance memory

if [[ $mode == full ]]; then
  # With the documented profile, all that lies below the port mapper is built already.
  export CARGO_TARGET_DIR=$own_target
  say "both lanes, by git URL"
  new_crate git-both first_case.rs "dance-test = { git = \"$url\" }"
  add_documented_lines </dev/null
  run_on memory conductor

  say "both lanes, from .crate files"
  new_crate crate-both first_case.rs "dance-test = \"$version\""
  vendored_patches | add_documented_lines
  run_on memory conductor

  say "sweet-stage alone, by git URL"
  new_crate git-stage stage_only.rs "sweet-stage = { git = \"$url\" }"
  add_documented_lines </dev/null
  cp ../app.happ .
  run_on conductor

  say "sweet-stage alone, from .crate files"
  new_crate crate-stage stage_only.rs "sweet-stage = \"$version\""
  vendored_patches | add_documented_lines
  cp ../app.happ .
  run_on conductor

  # Where `dance` is confined, the Cargo that it runs cannot download.
  (cd "$checkout" && cargo fetch --locked && cd holochain-0.7.0 && cargo fetch --locked)
  dance() { CARGO_NET_OFFLINE=true confined "$work/users/installed/bin/dance" "$@"; }

  say "dance installs Holochain 0.7.1 at its first use"
  try_dance conductor
  dance --version | grep -F 'Holochain 0.7.0: not installed'

  say "and 0.7.0 when a hApp needs it"
  try_both_hdks
  dance install 0.7.0
  # Its answer to our own hApp shows which Holochain it has.
  DANCE_HOLOCHAIN=0.7.0 dance describe "$work/users/app.happ" 2>&1 | grep -F 'this is Holochain 0.7.0'
  DANCE_HOLOCHAIN=0.7.0 dance self-test | tail -1

  say "the crate that dance writes for the forum, with none of our zomes"
  enter_a_forum
  dance describe --happ workdir/happ.yaml | tail -1
  dance new --rust first
  dance test first
  cd first
  if cargo tree --edges all | grep -q zome-builder; then echo "our zomes would be built" >&2; exit 1; fi
  cargo test -- --nocapture 2>&1 | tee test.log
  grep -q 'test result: ok. 2 passed' test.log
  if grep -qi 'port mapper' test.log; then exit 1; fi
fi
say "every route of the $mode check passed"
