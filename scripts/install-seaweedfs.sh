#!/usr/bin/env bash
# Installs SeaweedFS, the S3 server that the tests run against, under .build. Debian does not have it.
set -euo pipefail
cd "$(dirname "$0")/.."

folder=$PWD/.build/tools/seaweedfs
[ -x "$folder/bin/weed" ] && exit 0

if ! command -v micromamba >/dev/null; then
    echo "SeaweedFS is installed with micromamba, which is not here. The S3 tests will be skipped." >&2
    [ "${CI:-}" != true ]
    exit
fi

echo "Installing SeaweedFS" >&2
rm -rf "$folder"
micromamba create --yes --quiet --prefix "$folder" -c conda-forge seaweedfs=4.18
