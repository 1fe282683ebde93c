#!/usr/bin/env bash
# Refuses an installed tree that has a test switch, a debug build or a path of the machine that built it:
#   check-programs.sh PREFIX…
# A variable or a hidden argument counts as a switch unless a manual page describes it.
set -euo pipefail
export LC_ALL=C
source=$(realpath "$(dirname "$0")/..")
status=0 checked=0

refuse() {
    echo "check-programs.sh: $*" >&2
    status=1
}

# What a release build compiles: all but comments, and the first branch of `#if DEBUG`.
released_source() {
    find "$source/Sources" -type f \( -name '*.swift' -o -name '*.c' -o -name '*.cpp' -o -name '*.h' \) -exec awk '
        FNR == 1 { depth = 0 }
        depth && /^ *#if/ { depth++ }
        !depth && /^ *#if DEBUG *$/ { depth = 1 }
        depth == 1 && /^ *#else/ { depth = 0 }
        !depth && !/^ *\/\// { print }
        depth && /^ *#endif/ { depth-- }' {} +
}

manuals=$(for prefix in "$@"; do zcat -f "$prefix"/share/man/man?/coffer*; done | sed 's/\\f[BR]//g; s/\\-/-/g')
require_described() {
    grep -qwF -e "$1" <<<"$manuals" || refuse "$2 has $1, which no manual page describes"
}

# Swift compiles a short string into instructions, so the programs alone would not show every name.
code=$(released_source)
for name in $({
    grep -E 'getenv\(|[eE]nvironment[[(]|variable\(' <<<"$code" | grep -oE '"[A-Z][A-Z0-9_]+"'
    grep -oE '"COFFER_[A-Z0-9_]+"' <<<"$code"
    grep -E '[aA]rgument\w* = "|CommandLine\.|arguments\[' <<<"$code" | grep -oE '"--[a-z][a-z-]*"'
} | tr -d '"' | sort -u); do
    require_described "$name" "the source"
done

while IFS= read -r program; do
    [ "$(head -c 2 "$program")" != '#!' ] || continue
    checked=$((checked + 1))
    text=$(strings -a "$program") headers=$(objdump -p "$program") program=${program##*/}
    # What is shorter than 16 letters is a piece of an instruction, and was found in the source.
    while IFS= read -r name; do
        require_described "$name" "$program"
    done < <(grep -oE 'COFFER_[A-Z0-9_]{9,}' <<<"$text" | sort -u)
    if found=$(grep -m 1 -oE 'CofferTestSupport|CofferSamples|LLVMFuzzer|__(asan|tsan)_init|__llvm_profile' <<<"$text"); then
        refuse "$program holds code for tests: ${found%%$'\n'*}"
    fi
    if grep -qE 'NEEDED +lib(swift|Foundation)' <<<"$headers"; then refuse "$program is not a build by \`make\`"; fi
    if grep -qE 'R(UN)?PATH' <<<"$headers"; then refuse "$program looks for libraries in a folder of its own"; fi
    if found=$(grep -m 1 -F -e "$source/" -e /.build/ <<<"$text"); then refuse "$program holds the path $found"; fi
done < <(for prefix in "$@"; do find "$prefix" -type f -perm -100; done)
[ "$checked" -gt 0 ] || refuse "there is no program below $*"
exit "$status"
