#!/usr/bin/env bash
# Uses an installed Coffer as a person would, with only what a minimal system has: use.sh JOB…
# The jobs are client, relay, together and integration, in that order. Samples are in `samples` beside this script.
set -Eeuo pipefail
trap 'echo "failed at lines $LINENO ${BASH_LINENO[*]}: $BASH_COMMAND" >&2' ERR
samples=$(realpath "$(dirname "$0")")/samples
scan=$samples/house/scan-0042.pdf
scratch=$(mktemp -d)
servers=()
trap 'kill "${servers[@]}" 2>/dev/null || true; wait; coffer lock 2>/dev/null || true; rm -rf "$scratch"' EXIT
cd "$scratch"
export HOME=$scratch XDG_RUNTIME_DIR=$scratch/run
mkdir -m 700 run

soon() {
    for _ in $(seq 600); do
        if "$@"; then return; fi
        sleep 0.1
    done
    false
}
says() { [[ $("${@:2}") == *"$1"* ]]; }

# Starts a server, whose first line is its address.
serve() {
    rm -f address
    "$@" >address &
    servers+=($!)
    soon test -s address
    address=$(head -n 1 address)
}

fetch() {
    local host=${1#http://}
    host=${host%%/*}
    {
        printf 'GET %s HTTP/1.0\r\nHost: %s\r\n\r\n' "${1#*"$host"}" "$host" >&3
        tr -d '\0' <&3
    } 3<>"/dev/tcp/${host/://}"
}

client() {
    echo "only for this test" >passphrase
    coffer init --passphrase-file passphrase --yes >phrase
    coffer unlock --passphrase-file passphrase
    coffer add "$scan"
    # The scan is a picture, so only OCR can know these words.
    says "Boiler Warranty" coffer search boiler warranty
    coffer cat scan-0042 | cmp - "$scan"
    coffer remote add usb "$PWD/usb"
    coffer sync
    coffer verify
    coffer doctor

    serve coffer ui --no-open
    says "Boiler Warranty" fetch "${address/\?/api/items?query=boiler\&}"

    coffer recover --vault second --from "$PWD/usb" --phrase-file phrase --new-passphrase-file passphrase
    coffer cat scan-0042 --vault second --passphrase-file passphrase | cmp - "$scan"
    coffer-reader usb recovered <phrase
    cmp "$(find recovered -name '*scan-0042*.pdf')" "$scan"
}

relay() {
    serve coffer-relay serve --data relay --listen 127.0.0.1:0
    says " 200 " fetch "$address/healthz"
    coffer-relay invite --data relay >ticket
    test -s ticket
}

together() {
    coffer remote add relay "$address" --invite-file ticket
    coffer sync
    coffer-relay accounts --data relay | awk 'NR == 2 && $2 > 0 { stored = 1 } END { exit !stored }'
    # The packages only suggest the TPM's libraries.
    test -z "$(coffer doctor | grep -v -e '^ok ' -e '^optional  *TPM ' -e '^optional  *editor ' -e Landlock || true)"
}

integration() {
    local page option command
    for page in coffer coffer-reader coffer-relay; do
        test -z "$(man --warnings "$page" 2>&1 >shown || echo failed)"
        for option in $("$page" --help | grep -oE -e '--[a-z-]+' | sed /^--help$/d); do grep -qF -e "$option" shown; done
    done
    desktop-file-validate /usr/share/applications/coffer.desktop
    test -z "$(systemd-analyze verify coffer-relay.service 2>&1 || echo failed)"
    test -z "$(systemd-analyze verify --user coffer-watch@srv-scans.service 2>&1 || echo failed)"

    # Each shell must find its completions by itself.
    says _coffer bash -c '. /usr/share/bash-completion/bash_completion; __load_completion coffer; complete -p coffer'
    # shellcheck disable=SC2016
    says _coffer zsh -c 'autoload compinit; compinit -D; echo $_comps[coffer]'
    says doctor fish -c 'complete -C "coffer doc"'

    # No systemd runs here, so the unit's command is run as it would be: with no terminal, and no options.
    mkdir scans
    command=$(sed -n 's/^ExecStart=//p' /usr/lib/systemd/user/coffer-watch@.service)
    setsid bash -c "exec ${command/\%f/$PWD/scans}" </dev/null >/dev/null 2>&1 &
    servers+=($!)
    echo "A letter about quinces" >scans/letter.txt
    soon says letter coffer search quinces 2>/dev/null
}

for job in "$@"; do "$job"; done
