#!/usr/bin/env bash
# Installs the packages into minimal Debian systems of their own, and uses them there: run.sh PACKAGES COFFER-SAMPLES
# It needs root, for debootstrap and chroot, and fetches from Debian's archive.
set -euo pipefail
[ "$(id -u)" -eq 0 ] || exec sudo "$0" "$@"
here=$(realpath "$(dirname "$0")")
packages=$(realpath "$1") samples=$(realpath "$2")
work=$(mktemp -d -p /var/tmp)
trap 'rm -rf --one-file-system "$work"' EXIT
root=$work/root

step() { printf '\n== %s\n' "$*"; }

# Whatever a command starts or mounts ends with it.
inside() {
    # shellcheck disable=SC2016
    unshare --mount --pid --fork --kill-child chroot "$root" env -i PATH=/usr/sbin:/usr/bin LANG=C.UTF-8 \
        DEBIAN_FRONTEND=noninteractive sh -ec 'mount -t proc proc /proc; mount -t tmpfs shm /dev/shm; "$@"' sh "$@"
}
as_user() { inside runuser -u user -- env -C /home/user "$@"; }
apt_get() { inside apt-get -y -qq "$@" >"$work/apt.log" 2>&1 || { cat "$work/apt.log" && false; }; }

fresh_system() {
    rm -rf --one-file-system "$root"
    cp -a "$work/base" "$root"
}

step "lintian"
lintian --allow-root --fail-on error,warning --suppress-tags-from-file "$here/lintian-exceptions" "$packages"/*.deb

step "A minimal system"
# shellcheck disable=SC1091
debootstrap --variant=minbase "$(. /etc/os-release && echo "$VERSION_CODENAME")" "$root" >"$work/apt.log"
printf '#!/bin/sh\nexit 101\n' | install -m 755 /dev/stdin "$root/usr/sbin/policy-rc.d"
echo force-unsafe-io >"$root/etc/dpkg/dpkg.cfg.d/quick"
install -D -m 644 -t "$root/srv" "$packages"/*.deb
install -m 755 -t "$root/srv" "$here"/*.sh
"$samples" "$root/srv/samples" >/dev/null
chmod -R a+rX "$root/srv"
inside useradd --create-home user
apt_get update
mv "$root" "$work/base"
client=/srv/$(basename "$packages"/coffer_*.deb) relay=/srv/$(basename "$packages"/coffer-relay_*.deb)

step "The relay alone, without what it recommends"
fresh_system
apt_get install --no-install-recommends "$relay"
inside runuser -u coffer-relay -- env -C /tmp /srv/use.sh relay

step "The client alone, without what it recommends"
fresh_system
apt_get install --no-install-recommends "$client"
as_user /srv/use.sh client

step "What doctor finds missing, and its commands"
inside /srv/doctor.sh

step "Both, with what they recommend"
fresh_system
apt_get install "$client" "$relay" man-db desktop-file-utils systemd zsh fish bash-completion
as_user /srv/use.sh client relay together integration

step "Removing them"
apt_get purge coffer coffer-relay
left=$(find "$root/usr" "$root/etc" -iname '*coffer*')
[ -z "$left" ] || { echo "left behind: $left" && exit 1; }
echo "All is well."
