#!/usr/bin/env bash
# Builds and runs StoreAndFind against this checkout, as a version in a git repository.
set -euo pipefail
cd "$(dirname "$0")/.."
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# A repository of its own has the tag, and what is not committed, also where the checkout is shallow or detached.
mkdir "$scratch/coffer"
cp -r Package.swift Plugins Sources Tests scripts "$scratch/coffer"
snapshot() { GIT_CONFIG_GLOBAL=/dev/null git -C "$scratch/coffer" -c user.name=Coffer -c user.email=root@localhost "$@"; }
snapshot init --quiet --initial-branch=main
snapshot add .
snapshot commit --quiet --message "The checkout"
snapshot tag v0.1.0

# SwiftPM remembers each URL's tags, so its own files go into the scratch folder too. Whole modules with no
# optimising and no debug information are the quickest to compile.
cp -r Examples/StoreAndFind "$scratch"
found=$(echo "only for this example" | COFFER_GIT_URL="file://$scratch/coffer" env -u COFFER_WARNINGS_AS_ERRORS \
    swift run --quiet --package-path "$scratch/StoreAndFind" --cache-path "$scratch/cache" \
    --security-path "$scratch/security" -c release -Xswiftc -Onone -debug-info-format none \
    StoreAndFind "$scratch/vault")
echo "$found"
[ "$found" = "Boiler: The warranty runs until March 2031." ]
