#!/usr/bin/env bash
# Installs the Debian packages that are missing for some jobs:
# build, test, browser, ai, soak, fuzz, lint, bench, deb, test-deb.
set -euo pipefail

packages_for() {
    case "$1" in
    build)
        echo pkg-config libssl-dev libsodium-dev libsqlite3-dev libutf8proc-dev libseccomp-dev libvips-dev \
            libheif-dev libpoppler-glib-dev poppler-data libtesseract-dev libleptonica-dev tesseract-ocr-eng \
            libuchardet-dev libzxing-dev libzbar-dev libzint-dev libcurl4-openssl-dev fonts-dejavu-core \
            libqpdf-dev \
            fonts-urw-base35 libargon2-dev zlib1g-dev libexpat1-dev
        echo libavformat-dev libavcodec-dev libswscale-dev
        echo libgsf-1-dev libgmime-3.0-dev libxml2-dev libfontconfig-dev python3-cryptography python3-mnemonic
        echo libtss2-dev libpam0g-dev libsecret-1-0 libdbus-1-3 libmicrohttpd-dev libpq-dev curl
        ;;
    test)
        echo strace zsh fish tesseract-ocr-deu qpdf zbar-tools age rclone openssl oathtool python3-cryptography \
            poppler-utils tesseract-ocr \
            python3-argon2 python3-nacl zip cmark-gfm patch qrencode zint zxing-cpp-tools imagemagick xvfb xclip sway \
            wl-clipboard vim neovim nano emacs-nox micro
        echo ffmpeg libimage-exiftool-perl libheif-examples
        # The -nogui builds lack the files that describe a document's windows, and abort if they get round to making one.
        echo libreoffice-core libreoffice-writer libreoffice-calc libreoffice-impress libreoffice-draw
        echo swtpm tpm2-tools gnome-keyring libsecret-tools dbus-daemon dbus-bin python3-jeepney
        echo postgresql man-db
        echo sqlite3
        ;;
    deb) echo dpkg-dev ;;
    test-deb) echo debootstrap lintian ;;
    browser) echo chromium python3 python3-venv ;;
    ai) echo python3 python3-venv ;;
    soak) echo python3 util-linux mount ;;
    fuzz) echo python3 ffmpeg libimage-exiftool-perl libheif-examples imagemagick ;;
    lint) echo shellcheck nodejs python3 python3-venv ;;
    bench) echo python3 age restic time strace ocrmypdf ghostscript libvips-tools libimage-exiftool-perl nginx-light ;;
    *) echo "install-packages.sh: there is no job \"$1\"" >&2 && return 1 ;;
    esac
}

wanted=()
for job in "$@"; do
    list=$(packages_for "$job")
    read -r -a names <<<"${list//$'\n'/ }"
    wanted+=("${names[@]}")
done

if ! command -v dpkg-query >/dev/null; then
    echo "This system is not Debian. Coffer needs its equivalents of: ${wanted[*]}" >&2
    exit 0
fi

missing=()
for name in "${wanted[@]}"; do
    dpkg-query -W -f '${Status}\n' "$name" 2>/dev/null | grep -q 'ok installed' || missing+=("$name")
done
[ ${#missing[@]} -eq 0 ] && exit 0

echo "Installing ${missing[*]}" >&2
as_root=(env DEBIAN_FRONTEND=noninteractive)
[ "$(id -u)" -eq 0 ] || as_root=(sudo "${as_root[@]}")
"${as_root[@]}" apt-get update -qq
"${as_root[@]}" apt-get install -y -qq --no-install-recommends "${missing[@]}"
