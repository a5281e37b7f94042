#!/usr/bin/env bash
# Explores each faulty variant of the forum for at most a minute, with none of its cases to learn from,
# and then the right forum for ten. SEED chooses other calls. Name sets to play only those.
set -euo pipefail
cd "$(dirname "$0")/../.."
source tests/long/common.sh

(($#)) || set -- tuning held-out right
source tests/long/forum.sh

# Ends when a finding of this check is saved. The time counts from the program's start.
explore() {
  local began=$SECONDS
  (cd "$forum" && exec "${dance[@]}" explore --no-build --seed "${SEED:-0}" --time 60s >"$log" 2>&1) &
  local id=$!
  while kill -0 $id 2>/dev/null && ! compgen -G "$forum/dance-failures/*/$1-*" >/dev/null; do sleep 0.2; done
  took=$((SECONDS - began))
  kill $id 2>/dev/null || true
  wait $id 2>/dev/null || true
}

all=0 found=0 scores=()
for set; do
  [[ $set != right ]] || continue
  say "the variants in $set"
  before=("$all" "$found")
  for variant in "$root/tests/faulty-forums/$set"/*.yaml; do
    check=$(sed -n 's/^check: //p' "$variant")
    build "$variant"
    explore "$check"
    saved=$(compgen -G "$forum/dance-failures/*/$check-*" | head -n 1 || true)
    verdict=missed steps=-
    if [[ -n $saved ]]; then
      steps=$(grep -c '^      - ' "$saved")
      played=$("${dance[@]}" test "$saved" 2>&1 || true)
      if [[ $played != *"   $check: "* ]]; then verdict="its case does not fail"
      elif ((took > 60)); then verdict="too late"
      elif ((steps > 6)); then verdict="too long"
      else verdict=found found=$((found + 1))
      fi
    fi
    all=$((all + 1))
    printf '%-44s %-24s %3d s %2s steps  %s\n' "$(basename "$variant" .yaml)" "$check" "$took" "$steps" "$verdict"
  done
  scores+=("$set: $((found - before[1])) of $((all - before[0]))")
done
printf '%s\n' "${scores[@]}"

if [[ " $* " == *" right "* ]]; then
  say "the right forum"
  build
  (cd "$forum" && "${dance[@]}" explore --no-build --seed "${SEED:-0}" --time 10m)
fi
((found * 10 >= all * 9))
