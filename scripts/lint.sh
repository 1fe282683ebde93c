#!/usr/bin/env bash
# Lints every language in the project, tests included.
set -euo pipefail
cd "$(dirname "$0")/.."

tools=.build/lint-tools
if [ ! -x "$tools/bin/mypy" ]; then
    python3 -m venv "$tools"
    "$tools/bin/pip" install --quiet --disable-pip-version-check ruff==0.8.4 mypy==1.14.0
fi

swift format lint --strict --recursive --parallel Package.swift Plugins Sources Tests
shellcheck scripts/*.sh Tests/Fixtures/*.sh .ci/run
"$tools/bin/ruff" check --line-length 120 bench scripts Tests/Assistant Tests/Browser Tests/Fixtures Tests/Relay
"$tools/bin/ruff" format --check --line-length 120 bench scripts Tests/Assistant Tests/Browser Tests/Fixtures Tests/Relay
"$tools/bin/mypy" --strict --ignore-missing-imports bench scripts
"$tools/bin/ruff" check --line-length 120 reader Tests/Compatibility
"$tools/bin/ruff" format --check --line-length 120 reader Tests/Compatibility
"$tools/bin/mypy" --strict --ignore-missing-imports reader Tests/Compatibility/{forge,make_fixtures,programs}.py
while IFS= read -r script; do
    node --check --input-type=module <"$script" || { echo "in $script" >&2 && exit 1; }
done < <(find Sources -name '*.js')
