#!/usr/bin/env bash
# Explores the library, which breaks each law once. SEED chooses other calls.
set -euo pipefail
cd "$(dirname "$0")/../.."
source tests/long/common.sh

cargo test --workspace --test found_laws
