#!/usr/bin/env bash
# Builds the client's and the relay's Debian packages from programs that are built: make-deb.sh PROGRAMS OUT
set -euo pipefail
programs=$(realpath "$1")
mkdir -p "$2"
out=$(realpath "$2")
packaging=$(realpath "$(dirname "$0")")
umask 022

version=$("$programs/coffer" --version)
version=${version##* }
# Whoever builds the packages answers for them.
maintainer="${DEBFULLNAME:-Local build} <${DEBEMAIL:-root@localhost}>"
: "${SOURCE_DATE_EPOCH:=$(git -C "$packaging" log -1 --format=%ct 2>/dev/null || date +%s)}"
export SOURCE_DATE_EPOCH

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
mkdir debian
sed "s|\${coffer:Maintainer}|$maintainer|" "$packaging/debian/control" >debian/control
cat >debian/changelog <<END
coffer ($version) unstable; urgency=medium

  * Coffer $version.

 -- $maintainer  $(date -uR -d "@$SOURCE_DATE_EPOCH")
END

stage() {
    local package=$1 usr=debian/$1/usr
    "$packaging/layout.sh" install "$programs" "debian/$package" /usr "$2"
    find "$usr/share/man" -type f -exec gzip -9n {} +
    # Debian has the licence's text already.
    ln -sf ../../common-licenses/Apache-2.0 "$usr/share/doc/$package/LICENSE"
    cat "$packaging/debian/copyright" "$packaging/../NOTICE" >"$usr/share/doc/$package/copyright"
    gzip -9n <debian/changelog >"$usr/share/doc/$package/changelog.gz"
}

# Prints substitution variables for the libraries that programs name but do not link.
loaded_libraries() {
    local package=$1 linked library need owner
    local -A packages=()
    shift
    linked=$(objdump -p "$@" | awk '$1 == "NEEDED" { print $2 }')
    for library in $(strings -a "$@" | grep -xE 'lib[[:alnum:]_.+-]+\.so\.[0-9.]+' | grep -vxF "$linked" | sort -u); do
        need=$(awk -v package="$package" -v name="${library%%.so.*}" '$1 == package && $2 == name { print $3 }' \
            "$packaging/debian/loaded-libraries")
        [ -n "$need" ] || { echo "$package loads $library, which debian/loaded-libraries lacks" >&2 && exit 1; }
        owner=$(dpkg-query -S "*/$(dpkg-architecture -qDEB_HOST_MULTIARCH)/$library")
        packages[$need]+="${owner%%:*}, "
    done
    for need in "${!packages[@]}"; do echo "loaded:$need=${packages[$need]%, }"; done
}

pack() {
    local package=$1 root=debian/$1 script
    shift
    mkdir "$root/DEBIAN"
    loaded_libraries "$package" "$@" >"$package.variables"
    dpkg-shlibdeps --warnings=1 -T"$package.variables" "$@"
    for script in "$packaging/debian/$package".p*; do
        [ ! -e "$script" ] || install -m 755 "$script" "$root/DEBIAN/${script##*.}"
    done
    (cd "$root" && find usr -type f -print0 | LC_ALL=C sort -z | xargs -0 md5sum >DEBIAN/md5sums)
    dpkg-gencontrol -p"$package" -P"$root" -T"$package.variables"
    dpkg-deb -z2 --root-owner-group --build "$root" "$out"
}

stage coffer client
stage coffer-relay relay
"$packaging/check-programs.sh" debian/coffer/usr debian/coffer-relay/usr
rm -f "$out"/coffer_*.deb "$out"/coffer-relay_*.deb
pack coffer debian/coffer/usr/{bin/coffer,libexec/coffer/coffer-worker}
pack coffer-relay debian/coffer-relay/usr/bin/coffer-relay
