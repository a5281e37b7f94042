#!/usr/bin/env bash
# Builds `dance` and the program of each release of Holochain, and writes into `dist/release` an
# archive, the npm packages and their checksums.
#   run.sh           the profile that `cargo install` has
#   run.sh --debug   the profile of the tests, which is built already
# DANCE_GIT_URL is the public URL of this repository, for `dance new --rust`. DANCE_PLATFORMS lists
# every platform of a release, as in "linux-x64 darwin-arm64", for the package that chooses among them.
set -euo pipefail
cd "$(dirname "$0")/../.."

case ${1:-} in
'') profile=release built=release ;;
--debug) profile=dev built=debug ;;
*) echo "usage: npm run dist [-- --debug]" >&2 && exit 2 ;;
esac
[[ node_modules/.package-lock.json -nt package-lock.json ]] || npm ci --no-audit --no-fund
CARGO_TARGET_DIR=$(cargo metadata --no-deps --format-version 1 | node -p 'JSON.parse(fs.readFileSync(0)).target_directory')
export CARGO_TARGET_DIR
version=$(cargo pkgid -p dance-cli | sed 's/.*[#@]//')
platform=$(node -p 'process.platform + "-" + process.arch')
name=dance-test-$version-$platform

mkdir -p dist
work=$(mktemp -d "$PWD/dist/unfinished.XXXX")
trap 'rm -rf "$work"' EXIT
mkdir -p "$work/$name/bin" "$work/release"

# Builds the package $2 in the folder $1, and takes its program $3.
take() {
  (cd "$1" && cargo build --locked --profile "$profile" -p "$2")
  strip -o "$work/$name/bin/$3" "$CARGO_TARGET_DIR/$built/$3"
  packages+=("$1" "$2")
}
packages=()
take . dance-cli dance
for release in $("$work/$name/bin/dance" --version | sed -n 's/^Holochain \([^:]*\):.*/\1/p'); do
  program=dance-holochain-${release//./-}
  take "holochain-$release" "$program" "$program"
done

{
  echo "# The programs in this folder belong together."
  [[ -z ${DANCE_GIT_URL:-} ]] || printf 'git = "%s"\ncommit = "%s"\n' "$DANCE_GIT_URL" "$(git rev-parse HEAD)"
} >"$work/$name/bin/dance-prebuilt.toml"
cp LICENSE "$work/$name"
node npm/dist/licences.js "${packages[@]}" >"$work/$name/THIRD-PARTY-LICENSES.txt"
(cd "$work/$name" && shasum -a 256 bin/* ./*LICENSE* >SHA256SUMS)
tar -czf "$work/release/$name.tar.gz" -C "$work" "$name"

rm -rf npm/dance-tryorama/lib
npm run --silent build --workspace dance-tryorama
node npm/dist/packages.js "$work/$name" "$work/release" "$version" ${DANCE_PLATFORMS:-$platform}

(cd "$work/release" && shasum -a 256 ./*gz | sed 's| \./| |' >"$name.sha256")
rm -rf dist/release
mv "$work/release" dist/release
ls -lh dist/release
