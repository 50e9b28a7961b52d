#!/bin/sh
# Usage: root.sh SUITE [COMMAND...]
#
# Without a command, makes a minimal Debian system in .cache/debian/SUITE, once, and copies the
# checkout's sources to /antler there. With one, runs it in that folder. The system shares /tmp and
# the network, and borrows no tool or library. This needs root.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
cd "$here/../.."
suite=$1 root=$PWD/.cache/debian/$1
shift

if [ $# != 0 ]; then
    # shellcheck disable=SC2016 # the inner shell expands them
    exec unshare --mount sh -ec '
        for folder in dev proc tmp; do mount --rbind /$folder "$0/$folder"; done
        exec chroot "$0" env -i -C /antler HOME=/root PATH=/antler/qemu/bin:/usr/bin:/usr/sbin \
            PIP_CERT=/etc/host-certificates.crt "$@"' "$root" "$@"
fi

if [ ! -e "$root" ]; then
    rm -rf "$root.new"
    mkdir -p .cache/debian
    archive=$("$here/archive.sh" "$root.conf")
    mmdebstrap --variant=apt --include=make --aptopt="$root.conf" "$suite" "$root.new" \
        "$archive"
    cp /etc/ssl/certs/ca-certificates.crt "$root.new/etc/host-certificates.crt"
    [ ! -e /etc/pip.conf ] || cp /etc/pip.conf "$root.new/etc"
    mv "$root.new" "$root"
fi
cp /etc/resolv.conf "$root/etc"
mkdir -p "$root/antler"
find "$root/antler" -mindepth 1 -maxdepth 1 ! -name .cache ! -name build -exec rm -r {} +
tar -c --exclude=./.git --exclude=./.cache --exclude=./build --exclude=__pycache__ . |
    tar -x -C "$root/antler"
