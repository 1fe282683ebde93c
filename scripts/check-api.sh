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
# With no --products, it takes every library product.
swift package diagnose-api-breaking-changes "$release"
