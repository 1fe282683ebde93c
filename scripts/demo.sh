#!/usr/bin/env bash
# Seals generated paperwork in a throw-away vault, searches it and opens the app. The argument is the folder of built programs.
set -euo pipefail

PATH="$(realpath "$1"):$PATH"
scratch=$(mktemp -d)
export COFFER_VAULT="$scratch/vault"
unset COFFER_PASSPHRASE_FILE
trap 'coffer lock 2>/dev/null || true; rm -rf "$scratch"' EXIT
cd "$scratch"

show() {
    printf '\n$ %s\n' "$*"
    "$@"
}

coffer-samples Documents >/dev/null
echo "only for this demonstration" >passphrase

show coffer init --passphrase-file passphrase --yes
show coffer unlock --passphrase-file passphrase
show coffer add Documents
show coffer search boiler warranty

found=$(coffer search boiler warranty --limit 1 2>/dev/null | awk 'NR == 1 { print $1 }')
show coffer edit "$found" --title "Boiler warranty" --tag house --date 2024-03-14
show coffer search warr\* tag:house year:2024

printf '\n$ coffer cat "Boiler warranty" | cmp - Documents/house/scan-0042.pdf\n'
coffer cat "Boiler warranty" | cmp - Documents/house/scan-0042.pdf
echo "The scan came back byte for byte."

echo "- [ ] book the boiler service" | show coffer note new "To do" --pin
echo "otpauth://totp/Example:demo?secret=JBSWY3DPEHPK3PXP" | show coffer code add
show coffer code example

printf '\n$ grep -ril -e boiler -e warranty vault\n'
if grep -ril -e boiler -e warranty vault; then exit 1; fi
echo "No file of the vault holds those words."

show coffer verify

printf '\nThe passphrase is: %s\n' "$(cat passphrase)"
if [ -t 0 ] && [ -t 1 ]; then
    show coffer ui
    exit
fi

# With nobody at a terminal, the app only has to answer.
coffer ui --no-open >address &
app=$!
trap 'kill "$app"; wait "$app"; coffer lock 2>/dev/null || true; rm -rf "$scratch"' EXIT
for _ in $(seq 100); do [ -s address ] || sleep 0.1; done
address=$(cat address)
curl --silent --fail --noproxy '*' "${address/\?/api/items?query=boiler\&}" | grep -c "Boiler warranty" >/dev/null
echo "The app answered. On a terminal, the demo opens it in the browser."
