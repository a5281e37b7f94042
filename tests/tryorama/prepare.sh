# Builds the package, `dance` and the hApps, and leaves the shell in the repository's root.
cd "$(dirname "${BASH_SOURCE[0]}")/../.."
source tests/long/common.sh

[[ node_modules/.package-lock.json -nt package-lock.json ]] || npm ci --no-audit --no-fund
npm run --silent build --workspace dance-tryorama
npm run --silent build:forum
cargo build -p dance-cli --features conductor
cargo run --quiet -p holons-happ --features zomes --example export_zomes
cargo run --quiet -p notes-happ --example pack_notes -- dist/notes.happ
cargo run --quiet -p test-happs --example lay_out_workshop -- dist/workshop 'properties: {workshop: {init: found}}'

export DANCE_BIN=$CARGO_TARGET_DIR/debug/dance
