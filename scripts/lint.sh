#!/usr/bin/env bash
# Lints every language in the project, tests included.
set -euo pipefail
cd "$(dirname "$0")/.."

tools=.build/lint-tools
if [ ! -x "$tools/bin/mypy" ]; then
    python3 -m venv "$tools"
    "$tools/bin/pip" install --quiet --disable-pip-version-check ruff==0.8.4 mypy==1.14.0
fi

swift format lint --strict --recursive --parallel Package.swift Examples Plugins Sources Tests
shellcheck scripts/*.sh Tests/Fixtures/*.sh .ci/run
shellcheck Examples/*.sh packaging/*.sh packaging/debian/*.p* Tests/Packaging/*.sh
python=(bench reader scripts soak Tests/{Assistant,Browser,Compatibility,Fixtures,Relay})
"$tools/bin/ruff" check --line-length 120 "${python[@]}"
"$tools/bin/ruff" format --check --line-length 120 "${python[@]}"
"$tools/bin/mypy" --strict --ignore-missing-imports bench scripts
"$tools/bin/mypy" --strict --ignore-missing-imports reader Tests/Compatibility/{forge,make_fixtures,programs}.py
"$tools/bin/mypy" --strict soak
while IFS= read -r script; do
    node --check --input-type=module <"$script" || { echo "in $script" >&2 && exit 1; }
done < <(find Sources -name '*.js')
