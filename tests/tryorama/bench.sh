#!/usr/bin/env bash
# Runs bench.ts, on the program in DANCE_BIN or else on one that it builds.
set -euo pipefail
chosen=${DANCE_BIN:-}
source "$(dirname "$0")/prepare.sh"

DANCE_BIN=${chosen:-$DANCE_BIN} confined npx --no -- vite-node tests/tryorama/bench.ts
