#!/usr/bin/env bash
# Plays far more generated cases than the tests do. SEED chooses others.
set -euo pipefail
cd "$(dirname "$0")/../.."
source tests/long/common.sh

explore() {
  say "dance explore $*"
  cargo run --quiet -p dance-cli --features conductor -- explore --seed "${SEED:-1}" --failures "$cache/failures" "$@" | tail -n 40
}
explore --cases 2000
explore --cases 50 --steps 300
explore --cases 20 --differential
explore --cases 20 --agents 2 --lane conductor
