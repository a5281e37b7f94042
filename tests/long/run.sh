#!/usr/bin/env bash
# The checks that are too slow for every change. Name some to run only those.
set -uo pipefail
cd "$(dirname "$0")/../.."

all=(repeats holochain-0.7.0 holochain-preview install pins nextest mutants explorations conformance laws faulty-forums forum-releases)
(($#)) || set -- "${all[@]}"
known=("${all[@]}" scripted)
for name; do
  [[ " ${known[*]} " == *" $name "* ]] || { echo "no check is called $name; choose from: ${known[*]}" >&2; exit 2; }
done
results=$(mktemp)
trap 'rm -f "$results"' EXIT

check() {
  local began=$SECONDS verdict=passed script=tests/long/$1.sh
  [[ $1 != install ]] || script=tests/install/check.sh
  printf '\n==== %s\n' "$1"
  "$script" || verdict=FAILED
  printf '%-16s %s %6d s\n' "$1" "$verdict" $((SECONDS - began)) >>"$results"
}

for name; do
  # The repeats want a busy machine, so the others run beside them. The variants are timed.
  [[ $name != *forum* ]] || wait
  if [[ $name == repeats ]]; then check "$name" & else check "$name"; fi
done
wait
printf '\n%s\nIn all, %d s.\n' "$(<"$results")" "$SECONDS"
! grep -q FAILED "$results"
