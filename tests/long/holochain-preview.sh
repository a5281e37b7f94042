#!/usr/bin/env bash
# Adds a preview of Holochain's next line to a copy of the project, and runs `dance self-test` on it.
set -euo pipefail
cd "$(dirname "$0")/../.."
source tests/long/common.sh

preview=${PREVIEW:-0.8.0-dev.14}
program=dance-holochain-${preview//./-}
# A fixed path, so that a second run finds its build.
copy=$cache/preview
rm -rf "$copy" && mkdir -p "$copy"
git archive HEAD | tar -x -C "$copy"
cd "$copy"
# Another version, or Cargo would take this copy's crates for the checkout's.
find . -name Cargo.toml -exec sed -i 's/version = "0.1.0"/version = "0.1.0-preview"/' {} +
find crates -name lib.rs -not -path '*portmapper*' -exec touch {} +

say "one line"
sed -i "/pub const ALL/s/\];/, Self(\"$preview\")];/" crates/happ-release/src/release.rs

say "one folder"
mkdir "holochain-$preview"
cp -r holochain-0.7.0/{Cargo.toml,Cargo.lock,src} "holochain-$preview"
cd "holochain-$preview"
sed -i "/^members/d; /^holochain-0-7-0/d; s/dance-holochain-0-7-0/$program/" Cargo.toml
# A preview builds only with the previews that it was published with, which its own lock file names.
cargo info --quiet --registry crates-io "holochain@$preview" >/dev/null
its_lock=("${CARGO_HOME:-$HOME/.cargo}"/registry/src/*/"holochain-$preview"/Cargo.lock)
pins=$(grep -B1 '^version = ".*-dev' "${its_lock[0]}" | cut -s -d'"' -f2 | paste - - | grep -v kitsune2_test_utils)
echo "[target.'cfg(any())'.dependencies]" >>Cargo.toml
while read -r name version; do
  echo "$name = { version = \"=$version\", default-features = false }" >>Cargo.toml
  # Cargo matches no range with a preview, so the main workspace must name it too.
  sed -i -E "/^$name = \{ version/s/version = \"[^\"]*\"/version = \"=$version\"/; /^$name = \"/s/\".*\"/\"=$version\"/" ../Cargo.toml
done <<<"$pins"
node -e 'const kept = fs.readFileSync("Cargo.lock", "utf8").split(/(?=\[\[package\]\])/)
  .filter((it) => !process.argv[1].split(/\s/).includes(it.match(/^name = "(.*)"/m)?.[1]));
  fs.writeFileSync("Cargo.lock", kept.join(""))' "$pins"

say "the build, and the self-test"
cargo build
export DANCE_HOLOCHAIN=$preview DANCE_PROGRAMS=$copy
"$CARGO_TARGET_DIR/debug/$program" --version | grep -F "Holochain $preview: built in"
confined "$CARGO_TARGET_DIR/debug/$program" self-test | tee report
grep -q 'ok  *on a hApp' report
