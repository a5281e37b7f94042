#!/usr/bin/env bash
# Tries a share of the mutants, since all of them take hours. SHARD=0/1 tries them all.
set -euo pipefail
cd "$(dirname "$0")/../.."
source tests/long/common.sh

need_tool cargo-mutants
shard=${SHARD:-0/40}
say "shard $shard of $(cargo mutants --package holon-cases --list | wc -l) mutants"
# The tool's copy of the tree must not write into our target folder.
env -u CARGO_TARGET_DIR npm run --silent mutants -- --shard "$shard" --sharding round-robin --output "$cache"
