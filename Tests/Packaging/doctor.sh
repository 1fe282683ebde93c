#!/usr/bin/env bash
# Takes things away from a throw-away system with the client on it, and sees that doctor's commands bring them back.
set -Eeuo pipefail
trap 'echo "failed at lines $LINENO ${BASH_LINENO[*]}: $BASH_COMMAND" >&2' ERR
[ "$0" = /srv/doctor.sh ] || { echo "This removes packages, so only run.sh may start it." >&2 && exit 2; }
cd /home/user
coffer() { runuser -u user -- coffer "$@"; }
quietly() { "$@" >/tmp/log 2>&1 || { cat /tmp/log && false; }; }

# expect STATUS PATTERN…
expect() {
    local status=0 pattern
    report=$(coffer doctor) || status=$?
    grep -v '^ok ' <<<"$report" || true
    test "$status" = "$1"
    for pattern in "${@:2}"; do grep -qE "$pattern" <<<"$report"; done
}

# Only dpkg lets a package go that others depend on.
take_away() { quietly dpkg --remove --force-depends "$@"; }

follow_advice() {
    local packages
    read -r -a packages <<<"$(sed -n 's/.*Run: apt install //p' <<<"$report" | tr '\n' ' ')"
    quietly apt-get install -y --no-install-recommends "${packages[@]}"
}

echo "only for this test" >passphrase
coffer init --passphrase-file passphrase --yes >/dev/null 2>&1
coffer unlock --passphrase-file passphrase

echo "-- The worker's libraries"
take_away libqpdf29 libzint2.11
expect 1 '^missing +worker .*libqpdf.*libzint' '^ok +objects'
follow_advice

echo "-- Languages"
coffer config set ocr.languages eng+deu
take_away tesseract-ocr-eng
expect 1 '^missing +OCR languages .*tesseract-ocr-eng tesseract-ocr-deu$'
report=$(grep '^missing' <<<"$report")
follow_advice

echo "-- What is optional"
take_away libmicrohttpd12 libdbus-1-3 fonts-dejavu-core
expect 0 '^optional +'{app,'screen lock',keyring,TPM,videos,fonts,'PDF fonts','PDF encodings'}' ' \
    '^optional +'{certificates,'X11 clipboard','Wayland clipboard',browser,editor}' '
follow_advice
expect 0
test -z "$(grep -v -e '^ok ' -e Landlock <<<"$report")"
