#!/usr/bin/env bash
# Checks workflow.d.ts against the examples, with the TypeScript that `npm ci` installs in conformance/adapters.
set -euo pipefail
cd "$(dirname "$0")/.."
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT

# TypeScript does not check a `return` outside a function, so each script becomes the body of one.
for script in examples/*.js tests/dialect/mistakes.js; do
  {
    printf 'export default async () => { '
    sed 's|^export const meta|/** @type {WorkflowMeta} */ const meta|' "$script"
    echo '}'
  } >"$scratch/$(basename "$script")"
done
cp grammar/workflow.d.ts "$scratch"
cat >"$scratch/tsconfig.json" <<'JSON'
{ "compilerOptions": { "checkJs": true, "noEmit": true, "strict": true, "noImplicitAny": false, "lib": ["es2024"], "types": [] } }
JSON
"${TSC:-conformance/adapters/node_modules/.bin/tsc}" --project "$scratch"
