#!/usr/bin/env bash
# Plays generated cases on the scripted network and on the live one, which must agree. CASES and SEED
# choose others, and CONFORMANCE_HAPP another hApp than the forum.
set -euo pipefail
cd "$(dirname "$0")/../.."

[[ -z ${CONFORMANCE_HAPP:-} ]] || CONFORMANCE_HAPP=$(realpath "$CONFORMANCE_HAPP")
left=${CASES:-100} seed=${SEED:-1} status=0
# A stopped conductor keeps some of its memory, so each batch has a process of its own.
while ((left > 0)); do
  batch=$((left < 50 ? left : 50))
  CONFORMANCE_CASES=$batch CONFORMANCE_SEED=$seed \
    cargo test --quiet --workspace --test conformance -- --nocapture --exact generated_cases_go_alike || status=1
  left=$((left - batch)) seed=$((seed + 1))
done
exit $status
