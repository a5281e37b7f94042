#!/usr/bin/env bash
# The Rust tests that `npm test` names as ignored, because each takes half a minute or more.
set -euo pipefail
cd "$(dirname "$0")/../.."

cargo test --workspace --test happ --test exploration --test sweetests -- --ignored
