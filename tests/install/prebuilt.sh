#!/usr/bin/env bash
# Uses the archive and the npm packages from other folders, with no Cargo to fall back on.
# It tries those in DANCE_DIST, or else builds them with the profile of the tests.
set -euo pipefail
source "$(dirname "$0")/common.sh"

build_happs
[[ -n ${DANCE_DIST:-} ]] || npm run --silent dist -- --debug
release=$(realpath "${DANCE_DIST:-dist/release}")
mkdir -p "$work/users"

barred=$(mktemp -d "$work/users/barred.XXXX")
printf '#!/bin/sh\necho "Cargo was run: $*" >&2; exit 1\n' >"$barred/cargo"
chmod +x "$barred/cargo"
export PATH=$barred:$PATH DANCE_CACHE_DIR=$barred/cache
unset DANCE_BIN DANCE_PROGRAMS DANCE_HOLOCHAIN

say "the archive"
(cd "$release" && shasum -a 256 --check --strict ./*.sha256)
cd "$(mktemp -d "$work/users/archive.XXXX")"
tar -xzf "$release"/*.tar.gz --strip-components 1
shasum -a 256 --check --strict SHA256SUMS
grep '^holochain 0.*CAL-1.0' THIRD-PARTY-LICENSES.txt
grep -qi 'Cryptographic Autonomy License, v' THIRD-PARTY-LICENSES.txt
ln -s "$PWD/bin/dance" "$barred/dance"
dance() { confined "$barred/dance" "$@"; }
dance --version | tee versions
if grep -q 'not installed' versions; then exit 1; fi
try_both_hdks
rm "$barred/dance"

say "the npm packages"
enter_a_forum
project=$PWD
echo '{"private": true, "type": "module"}' >package.json
npm install --no-audit --no-fund --save-dev "$release"/dance-test-*.tgz \
  "@holochain/tryorama@file:$(echo "$release"/dance-tryorama-*.tgz)" typescript@5 @types/node@20
dance() { confined "$project/node_modules/.bin/dance" "$@"; }
try_both_hdks
dance test missing && exit 1 || [[ $? == 2 ]]

say "a Tryorama test on each hdk, with its types"
cd "$project"
cp "$checkout/tests/install/first_scenario.ts" "$work/granting.happ" .
npx --no -- tsc --strict --module nodenext --target es2022 --skipLibCheck --types node first_scenario.ts
confined node --test first_scenario.js | tee test.log
grep -q ' pass 2$' test.log
