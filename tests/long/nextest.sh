#!/usr/bin/env bash
# The example of docs/own-harness.md passes under nextest, and its processes provision once.
set -euo pipefail
cd "$(dirname "$0")/../.."
source tests/long/common.sh
need_tool cargo-nextest

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# Runs the example, and fails unless it provisions $1 times.
provisions() {
  DANCE_CACHE_DIR=$work/cache cargo nextest run --workspace --test own_harness --test-threads 4 \
    --color never --success-output final example:: 2>&1 | tee "$work/log"
  local count
  count=$(grep -c 'provisioning the notes' "$work/log" || true)
  ((count == $1)) || { echo "it provisioned $count times, not $1" >&2; exit 1; }
}

say "with an empty cache"
provisions 1
say "with the template in the cache"
provisions 0
