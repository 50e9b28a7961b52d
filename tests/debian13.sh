#!/bin/sh
# Usage: debian13.sh [backports]
#
# Unpacks Debian 13's QEMU, OpenSBI and cross compiler into .cache/debian13, once, and installs
# nothing. Then these work on Debian 12:
#     QEMU=.cache/debian13/bin/qemu-system-riscv64 (or riscv32)
#     CROSS_COMPILE=.cache/debian13/bin/riscv64-unknown-elf-
# With `backports`, it unpacks only the newer QEMU from there, into .cache/debian13-backports.
set -eu
cd "$(dirname "$0")/.."
backports=${1:+-backports}
mkdir -p ".cache/debian13$backports"
cd ".cache/debian13$backports"
exec >&2 9>lock
flock 9
[ -e ready ] && exit 0

# The archive that this machine takes Debian from.
find_archive() {
    # shellcheck disable=SC2016 # apt expands it
    apt-get indextargets --format '$(REPO_URI)' 'Origin: Debian' 'Label: Debian' | head -n 1
}

unpack() {
    archive=$(find_archive)
    if [ -z "$archive" ]; then
        echo "antler: apt knows no Debian archive: run 'apt-get update'"
        exit 1
    fi
    # mmdebstrap reads none of the machine's settings, such as its proxy, by itself.
    apt-config dump Acquire::http Acquire::https >apt.conf
    set -- --include=qemu-system-riscv,opensbi,gcc-riscv64-unknown-elf trixie root "$archive"
    if [ "$backports" ]; then
        echo 'APT::Default-Release "trixie-backports";' >>apt.conf
        set -- --include=qemu-system-riscv trixie root "$archive" "deb $archive trixie-backports main"
    fi
    mmdebstrap --quiet --variant=extract --mode=chrootless --aptopt="$PWD/apt.conf" "$@"
}

# Usage: wrap WRAPPER PROGRAM [ARGUMENTS]. The programs need Debian 13's own loader and libraries.
wrap() {
    cat >"$1" <<WRAPPER
#!/bin/sh
top=\${0%/*}/..
export QEMU_MODULE_DIR="\$top/$libraries/qemu"
exec "\$top/$loader" --library-path "\$top/$libraries" "\$top/$2" ${3:-} "\$@"
WRAPPER
    chmod +x "$1"
}

echo "antler: unpacking Debian 13's tools, once (about 500 MB)"
rm -rf root bin passes
unpack
libraries=root/usr/lib/$(cc -print-multiarch)
loader=$(echo "$libraries"/ld-linux*)
mkdir bin passes
for program in root/usr/bin/qemu-system-riscv* root/usr/bin/riscv64-unknown-elf-*; do
    [ -e "$program" ] && wrap "bin/${program##*/}" "$program"
done
if [ "$backports" ]; then
    touch ready
    exit 0
fi
# The compiler starts programs of its own, and has to find those wrapped too.
# shellcheck disable=SC2016 # the wrapper expands it
wrap bin/riscv64-unknown-elf-gcc root/usr/bin/riscv64-unknown-elf-gcc '-B"$top/passes/"'
for pass in cc1 collect2 lto1 lto-wrapper; do
    wrap "passes/$pass" "$(echo root/usr/lib/gcc/riscv64-unknown-elf/*/"$pass")"
done
for pass in as ld nm; do
    wrap "passes/$pass" "root/usr/bin/riscv64-unknown-elf-$pass"
done
touch ready
