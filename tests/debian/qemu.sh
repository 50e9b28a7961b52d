#!/bin/sh
# Usage: qemu.sh [backports]
#
# Unpacks Debian 13's QEMU into .cache/debian13, once, and installs nothing. Then this works on
# Debian 12, to compare the cycles of one image on two QEMUs:
#     QEMU=.cache/debian13/bin/qemu-system-riscv64 (or riscv32)
# With `backports`, it unpacks the newer QEMU from there, into .cache/debian13-backports.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
cd "$here/../.."
backports=${1:+-backports}
mkdir -p ".cache/debian13$backports"
cd ".cache/debian13$backports"
exec >&2 9>lock
flock 9
[ -e ready ] && exit 0

unpack() {
    archive=$("$here"/archive.sh apt.conf)
    set -- --include=qemu-system-riscv trixie root "$archive"
    if [ "$backports" ]; then
        echo 'APT::Default-Release "trixie-backports";' >>apt.conf
        set -- --include=qemu-system-riscv trixie root "$archive" "deb $archive trixie-backports main"
    fi
    mmdebstrap --quiet --variant=extract --mode=chrootless --aptopt="$PWD/apt.conf" "$@"
}

# Usage: wrap WRAPPER PROGRAM. The programs need Debian 13's own loader and libraries.
wrap() {
    cat >"$1" <<WRAPPER
#!/bin/sh
top=\${0%/*}/..
export QEMU_MODULE_DIR="\$top/$libraries/qemu"
exec "\$top/$loader" --library-path "\$top/$libraries" "\$top/$2" "\$@"
WRAPPER
    chmod +x "$1"
}

echo "antler: unpacking Debian 13's QEMU, once"
rm -rf root bin
unpack
libraries=root/usr/lib/$(cc -print-multiarch)
loader=$(echo "$libraries"/ld-linux*)
mkdir bin
for program in root/usr/bin/qemu-system-riscv*; do
    wrap "bin/${program##*/}" "$program"
done
touch ready
