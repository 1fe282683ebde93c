#!/bin/sh
# Writes text files as one Swift dictionary: embed-app.sh FOLDER OUTPUT NAME…
set -eu
folder=$1 output=$2
shift 2
{
    echo 'let embeddedFiles: [String: StaticString] = ['
    for name in "$@"; do
        printf '"%s": ########"""\n' "$name"
        cat "$folder/$name"
        printf '\n"""########,\n'
    done
    echo ']'
} >"$output"
