#!/usr/bin/env bash
# Installs Debian's Chromium, and under .build the Playwright and pytest that drive it.
set -euo pipefail
cd "$(dirname "$0")/.."

scripts/install-packages.sh browser
wanted=(playwright==1.66.1 pytest==9.2.0 pytest-xdist==3.8.0 pynacl==1.6.2)
folder=.build/tools/playwright
[ "$(cat "$folder/installed" 2>/dev/null)" = "${wanted[*]}" ] && "$folder/bin/pytest" --version >/dev/null 2>&1 && exit 0

echo "Installing Playwright" >&2
python3 -m venv --clear "$folder"
"$folder/bin/pip" install --quiet --disable-pip-version-check "${wanted[@]}"
echo "${wanted[*]}" >"$folder/installed"
