#!/usr/bin/env bash
# Writes startup.ld, which lists the functions that `run` and `check` execute on the examples. It needs Valgrind.
#
# The kernel maps a program in pieces of 64 KB. Scattered, these functions touch half of the command's code; side by
# side, a fraction of it. A stale list costs only some of that gain.
#
# Usage: benches/startup.sh [BINARY], where BINARY is a release build with symbols. By default one is built.
set -euo pipefail
cd "$(dirname "$0")/.."
export LC_ALL=C

binary=${1:-target/release/rhaiflow}
[ $# -gt 0 ] || cargo rustc --release --bin rhaiflow -- -C strip=none
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT
nm --defined-only --just-symbols "$binary" | sort -u >"$scratch/own"
touch "$scratch/listed"

# Prints the functions that the command executes. A finding or a failed run does as well as any other.
executed() {
  valgrind --tool=callgrind --demangle=no --compress-strings=no --callgrind-out-file="$scratch/profile" \
    "$binary" "$@" >/dev/null 2>&1 || true
  sed -n "s/^fn=\([^']*\).*/\1/p" "$scratch/profile"
}

# Turns functions into patterns for their sections, without the hashes that differ between builds.
group() {
  sort -u | comm -12 - "$scratch/own" |
    sed -E 's/17h[0-9a-f]{16}E.*/17h*/; s/Cs[0-9A-Za-z]+_/Cs*_/g; s/\.(llvm\.)?[0-9]+$/.*/' |
    sort -u | comm -23 - "$scratch/listed" >"$scratch/new"
  sort -o "$scratch/listed" "$scratch/listed" "$scratch/new"
  echo "  /* $1 */ *("
  sed 's/^/.text*./' "$scratch/new"
  echo '  )'
}

echo '{ "replies": [{ "contains": "a", "times": 1, "value": { "a": [1, true] } }] }' >"$scratch/replies.json"
{
  echo "export const meta = { name: 'values', description: 'The tests of values, in turn' }"
  sed -E 's|^// # .*|try { await (async () => {|; s|^// => .*|})() } catch {}|' tests/javascript/semantics/{values,control}.js
} >"$scratch/script.js"
{
  echo '/* Written by startup.sh. */'
  echo 'SECTIONS { .text.startup : {'
  for script in examples/*.js; do
    executed run "$script" --mock
    executed run "$script" --mock --json --replies "$scratch/replies.json" --args '{}' --concurrency 4
  done | group 'run'
  {
    executed run deep-research --mock --args-text 'Why?'
    executed run "$scratch/script.js" --mock
  } | group 'run, less often'
  echo '  /* the rest of the JavaScript runtime */ *('
  printf '.text*.*rhaiflow%s*\n' 2js 2vm 5lower 10primitives ..js.. ..vm.. ..lower..
  echo '  )'
  for script in examples/*.js; do executed check "$script"; done | group 'check'
  for script in examples/*.rhai; do executed run "$script" --mock; done | group 'run, in Rhai'
  echo '} } INSERT BEFORE .text;'
} >"$scratch/startup.ld"
mv "$scratch/startup.ld" benches/startup.ld
