#!/usr/bin/env bash
# fuzz.sh SECONDS [TARGET...]: runs libFuzzer on some targets or all, for that long each.
set -euo pipefail
cd "$(dirname "$0")/.."

seconds=$1
shift
root=$PWD
work=.build/fuzz
program=$work/build/debug/coffer-fuzz

# The debug configuration, so that a rebuild is incremental, but optimised. The assertions of a debug build stay, and
# with them the bounds checks of unsafe buffers.
COFFER_FUZZ=1 swift build --scratch-path $work/build --product coffer-fuzz --sanitize=fuzzer --disable-index-store \
    -Xswiftc -parse-as-library -Xswiftc -O -Xswiftc -assert-config -Xswiftc Debug -Xswiftc -gline-tables-only

targets=$($program)
names=$(cut -d ' ' -f 1 <<<"$targets")
for name in "$@"; do
    grep -qxF -- "$name" <<<"$names" || { echo "There is no target \"$name\". There are: ${names//$'\n'/ }" >&2 && exit 2; }
done

# Prints the short string literals of some sources, as a dictionary.
words() {
    [ $# -eq 0 ] || (cd Sources && grep -rhoP '"(\\.|[^"\\])*"' "$@") | LC_ALL=C grep -xE '"[] !#-[^-~]{2,40}"' | sort -u
}

failed=0
while read -r -u 3 name longest sources; do
    [ $# -eq 0 ] || [[ " $* " == *" $name "* ]] || continue
    # The corpus is kept, so that each run goes on from the last.
    mkdir -p "$work/$name"/{corpus,seeds}
    log=$work/$name/log
    if [ "$name" = strip ] && [ ! -e $work/strip/seeds/stray.bmp ]; then
        (cd $work/strip/seeds && python3 "$root/Tests/Fixtures/located.py")
    fi
    # shellcheck disable=SC2086 # There may be several sources.
    { printf '%s\n' '"\x0d\x0a"' && words $sources; } >"$work/$name/words"
    # Swift's own crash handler would keep libFuzzer from saving the input.
    if SWIFT_BACKTRACE=enable=no $program --target="$name" --seeds="$work/$name/seeds" -dict="$work/$name/words" \
        -max_total_time="$seconds" -max_len="$longest" -timeout=20 -rss_limit_mb=1024 -print_funcs=0 -print_final_stats=1 \
        -artifact_prefix="$work/$name/" "$work/$name"/{corpus,seeds} >"$log" 2>&1; then
        awk -v name="$name" '$2 == "DONE" { printf "%-9s %9d runs %6d edges\n", name, substr($1, 2), $4 }' "$log"
    else
        failed=1
        echo "$name FAILED. $log has the whole report." >&2
        grep -aE 'Fatal error|ERROR' "$log" >&2 || true
        sed -n "s|.*Test unit written to |To run it again: $program --target=$name |p" "$log" >&2
    fi
done 3<<<"$targets"
exit $failed
