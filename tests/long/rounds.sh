# What the checks share that repeat tests. They source it, and set `rounds` and `round`.

source tests/long/common.sh

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# Copies, because other checks may build meanwhile.
programs=$(cargo test --workspace --no-run --test conductors --test sweetests --message-format json)
for name in conductors sweetests; do
  cp "$(grep -o "\"executable\":\"[^\"]*/$name-[^\"]*" <<<"$programs" | cut -d'"' -f4)" "$work/$name"
done

# Runs the program $2 in the folder $1, on the tests that the other arguments name.
play() {
  if (cd "$1" && confined "$work/$2" "${@:3}") >"$work/log" 2>&1 &&
    ! grep -q 'a conductor is thrown away\|ok. 0 passed' "$work/log"; then
    echo "round $round of $rounds, $2: $(grep '^test result' "$work/log" | tail -1)"
  else
    cat "$work/log"
    echo "round $round of $rounds, $2: FAILED" >&2
    exit 1
  fi
}
# Spins on the core $1 whenever no compiler does, until the folder goes.
keep_busy() {
  while [[ -d $work ]]; do
    if (($(pgrep -cx rustc) >= $1)); then sleep 1; else timeout 1 yes >/dev/null || true; fi
  done
}
