#!/usr/bin/env bash
# Repeats the tests of scripted networks while another process keeps one core busy. Each round must
# pass, and throw no conductor away. ROUNDS changes their number.
set -euo pipefail
cd "$(dirname "$0")/../.."
source tests/long/rounds.sh

rounds=${ROUNDS:-100}

keep_busy 1 &
for round in $(seq "$rounds"); do
  play crates/sweet-stage conductors scripted::
done
