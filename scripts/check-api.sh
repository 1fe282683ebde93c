#!/usr/bin/env bash
# Fails if a library product breaks the public API of the newest release, which is the highest v* tag.
set -euo pipefail
cd "$(dirname "$0")/.."

# The suffix setting puts v1.0.0-rc1 below v1.0.0.
release=$(git -c versionsort.suffix=- tag --list 'v[0-9]*' --sort=version:refname | tail -n 1)
if [ -z "$release" ]; then
    if [ "$(git rev-parse --is-shallow-repository)" = true ]; then
        echo "This clone is shallow, and may lack a release's tag: git fetch --tags gets it." >&2
    fi
    echo "There is no release to compare the API with."
    exit 0
fi

echo "Comparing the API with $release"
baselines=.build/api-baselines
# The products are the release's, so that removing one fails too.
products=$(git show "$release:Package.swift" | grep -oP '\.library\(\s*name: "\K[^"]+')
compare=(swift package diagnose-api-breaking-changes "$release" --baseline-dir "$baselines")
for product in $products; do compare+=(--products "$product"); done

# The tool counts `package` declarations as API. So one run only makes the baseline, from which they are then dropped.
# For the same reason it does not notice a declaration that goes from `public` to `package`.
baseline=$baselines/$(git rev-parse "$release^{commit}")
[ -d "$baseline" ] || "${compare[@]}" >/dev/null || true
python3 - "$baseline"/*.json <<'PYTHON'
import json, pathlib, sys

def public(node):
    if "children" in node:
        node["children"] = [child for child in node["children"] if not child.get("isInternal")]
    return node

for path in map(pathlib.Path, sys.argv[1:]):
    path.write_text(json.dumps(json.loads(path.read_text(), object_hook=public)))
PYTHON
"${compare[@]}"
