# Builds the package, `dance` and the hApps, and leaves the shell in the repository's root.
cd "$(dirname "${BASH_SOURCE[0]}")/../.."

[[ node_modules/.package-lock.json -nt package-lock.json ]] || npm ci --no-audit --no-fund
npm run --silent build --workspace dance-tryorama
npm run --silent build:forum
cargo build -p dance-cli --features conductor
cargo run --quiet -p holons-happ --features zomes --example export_zomes
cargo run --quiet -p notes-happ --example pack_notes -- dist/notes.happ
cargo run --quiet -p test-happs --example lay_out_workshop -- dist/workshop 'properties: {workshop: {init: found}}'

target=$(cargo metadata --no-deps --format-version 1 | node -p 'JSON.parse(fs.readFileSync(0)).target_directory')
export DANCE_BIN=$target/debug/dance

# Whatever confines Cargo's tests confines these too.
confined() { ${CARGO_TARGET_X86_64_UNKNOWN_LINUX_GNU_RUNNER:-} "$@"; }
