#!/usr/bin/env bash
# Installs shamir-mnemonic, the reference for SLIP-39 that the tests exchange shares with, under .build.
set -euo pipefail
cd "$(dirname "$0")/.."

version=0.3.0
folder=.build/tools/shamir-mnemonic
[ -f "$folder/installed-$version" ] && "$folder/bin/python" -c 'import shamir_mnemonic' 2>/dev/null && exit 0

echo "Installing shamir-mnemonic" >&2
# Debian packs venv apart from Python, and the linters' packages have it.
python3 -c 'import ensurepip' 2>/dev/null || scripts/install-packages.sh lint
python3 -m venv --clear "$folder"
"$folder/bin/pip" install --quiet --disable-pip-version-check "shamir-mnemonic==$version"
touch "$folder/installed-$version"
