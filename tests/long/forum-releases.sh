#!/usr/bin/env bash
# Judges each next release of the forum with `dance diff` and a minute of `dance explore --against`. The
# forum's own cases are at hand unless CASES is `none`. SEED chooses other calls. Name files to judge only those.
set -euo pipefail
cd "$(dirname "$0")/../.."
source tests/long/common.sh
source tests/long/forum.sh

(($#)) || set -- tests/forum-releases/{faulty,harmless}/*.yaml
old=$cache/released-forum built=target/wasm32-unknown-unknown/release
build
rm -rf "$old"
mkdir -p "$old/$built"
cp -r "$forum"/{dnas,workdir} "$old"
cp "$forum/$built"/*.wasm "$old/$built"

# Prints the exit code of a command of dance in the forum's folder.
code_of() { (cd "$forum" && "${dance[@]}" "$@" --no-build >>"$log" 2>&1) && echo 0 || echo $?; }

right=0
for release; do
  build "$(realpath "$release")"
  [[ ${CASES:-} == none ]] || cp -r examples/forum/tests "$forum"
  : >"$log"
  codes=$(code_of diff "$old" .)$(code_of explore --against "$old" --seed "${SEED:-0}" --time 60s)
  case $(basename "$(dirname "$release")"):$codes in
    harmless:00 | faulty:01 | faulty:10 | faulty:11) verdict=right right=$((right + 1)) ;;
    *) verdict=WRONG ;;
  esac
  printf '%-5s %-34s diff exits with %s, --against with %s\n' "$verdict" "${release#*forum-releases/}" "${codes:0:1}" "${codes:1}"
  grep -E '^(breaks|  because|finding|error)' "$log" | cut -c1-140 | sed 's/^ */        /' || true
done
echo "$right of $# right"
((right == $#))
