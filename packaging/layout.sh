#!/usr/bin/env bash
# Where each file goes, for `make install`, `make uninstall` and the Debian packages alike:
#   layout.sh install|uninstall PROGRAMS DESTDIR PREFIX client|relay…
# It writes only below DESTDIR and PREFIX, and needs no Swift.
set -euo pipefail
action=$1 programs=$2 destination=$3 prefix=${4/#\~/${HOME:-\~}}
shift 4
prefix=${prefix%/}
source=$(dirname "$0")/..
umask 022

# The prefix goes into a desktop entry and into units, each of which has rules of its own for the others.
if ! [[ $prefix =~ ^(/[^\"\'\`\$%\\\&\|]*)?$ ]]; then
    echo "PREFIX must be an absolute path without quotes or any of \$ % \\ & |" >&2 && exit 2
fi

# put MODE PATH COMMAND…: the command's output becomes the file. Renaming lets a running program be replaced.
put() {
    local mode=$1 path=$destination$prefix/$2
    shift 2
    if [ "$action" = uninstall ]; then
        rm -f "$path"
        return
    fi
    mkdir -p "${path%/*}"
    unfinished=$path.new
    "$@" >"$unfinished"
    # A program, as opposed to a script.
    if [ "$mode" = 755 ] && [ "$(head -c 2 "$unfinished")" != '#!' ]; then
        strip --remove-section=.comment "$unfinished"
    fi
    chmod "$mode" "$unfinished"
    mv -f "$unfinished" "$path"
}
trap 'rm -f "${unfinished:-}"' EXIT

# A folder that holds only Coffer's files, and so can go whole, with those of an earlier version.
own() { rm -rf "$destination$prefix/${1:?}"; }

# Neither a menu nor systemd has the user's PATH.
with_full_path() {
    local quote=
    [[ $prefix =~ ^[[:alnum:]/._-]*$ ]] || quote='"'
    sed -E "s|^(Exec(Start)?=)([a-z-]+)|\1$quote$prefix/bin/\3$quote|" "$source/packaging/$1"
}

relay_help_as_roff() {
    "$programs/coffer-relay" --help | sed -E -e '/^$/d' -e 's/…/.../g' \
        -e 's/^(coffer-relay [^:]*): /.SS "\1"\n/' -e 's/^  (--[^ ]+ [^ ]+) +/.TP\n\\fB\1\\fR\n/' -e 's/-/\\-/g'
}

manual() {
    local version
    version=$("$programs/$2" --version)
    sed -e "s/@VERSION@/${version##* }/" -e '/^@HELP@$/{r /dev/stdin' -e 'd}' "$source/packaging/man/$1"
}

relay_manual() { relay_help_as_roff | manual coffer-relay.8 coffer-relay; }

documents() {
    local file
    own "share/doc/$1"
    [ "$action" = install ] || return 0
    for file in "$source"/{*.md,LICENSE,NOTICE,docs/*.*}; do
        put 644 "share/doc/$1/${file#"$source"/}" cat "$file"
    done
}

client() {
    # Debian's zsh looks in one folder below /usr and another below /usr/local. systemd looks in a home's share only.
    local zsh=site-functions units=share
    [ "$prefix" != /usr ] || zsh=vendor-completions units=lib
    put 755 bin/coffer cat "$programs/coffer"
    put 755 libexec/coffer/coffer-worker cat "$programs/coffer-worker"
    [ "$action" = install ] || own libexec/coffer
    put 755 bin/coffer-reader cat "$source/reader/coffer-reader.py"
    put 644 share/man/man1/coffer.1 "$programs/coffer" manual
    put 644 share/man/man1/coffer-reader.1 manual coffer-reader.1 coffer
    put 644 share/bash-completion/completions/coffer "$programs/coffer" completions bash
    put 644 "share/zsh/$zsh/_coffer" "$programs/coffer" completions zsh
    put 644 share/fish/vendor_completions.d/coffer.fish "$programs/coffer" completions fish
    put 644 share/applications/coffer.desktop with_full_path desktop/coffer.desktop
    put 644 share/icons/hicolor/scalable/apps/coffer.svg cat "$source/Sources/CofferRelay/App/icon.svg"
    put 644 "$units/systemd/user/coffer-watch@.service" with_full_path systemd/coffer-watch@.service
    documents coffer
}

relay() {
    put 755 bin/coffer-relay cat "$programs/coffer-relay"
    put 644 share/man/man8/coffer-relay.8 relay_manual
    put 644 lib/systemd/system/coffer-relay.service with_full_path systemd/coffer-relay.service
    documents coffer-relay
}

for part in "$@"; do
    case "$action $part" in
    install\ client | uninstall\ client) client ;;
    install\ relay | uninstall\ relay) relay ;;
    *) echo "layout.sh: cannot $action \"$part\"" >&2 && exit 2 ;;
    esac
done
