#!/usr/bin/env bash
# Repeats the lease and dance tests while other processes keep every core busy. Each round must
# pass, and throw no conductor away. ROUNDS changes their number.
set -euo pipefail
cd "$(dirname "$0")/../.."
source tests/long/rounds.sh

rounds=${ROUNDS:-20}

for core in $(seq "$(nproc)"); do keep_busy "$core" & done

for round in $(seq "$rounds"); do
  play crates/sweet-stage conductors leases::
  play tests/sweetests sweetests dance_tests::rstest_dance_tests dance_tests::bare_space
done
