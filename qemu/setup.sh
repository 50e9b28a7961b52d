#!/bin/sh
# Usage: setup.sh [test] [full] [debug] [c++] [opencl] [vexriscv] [rocket] [bitstream]
#
# Installs whichever Debian packages are missing, and makes the Python environment. Each word adds
# the tools for that. It does nothing, quickly, when all is there.
set -eu
cd "$(dirname "$0")/.."
exec >&2
mkdir -p .cache
exec 9>.cache/setup.lock
flock 9

packages="gcc libc6-dev make xz-utils python3 python3-venv qemu-system-misc
    gcc-riscv64-unknown-elf opensbi newlib-source libc6-dev-riscv64-cross opencv-data parallel"
extra='' testing='' cxx='' piglit=''
case " $* " in *" test "* | *" bitstream "*) set -- "$@" vexriscv ;; esac
case " $* " in *" test "*) set -- "$@" opencl ;; esac
case " $* " in *" full "*) set -- "$@" rocket ;; esac
for need; do
    case $need in
    test)
        packages="$packages clang-format clang-tidy shellcheck device-tree-compiler gdb-multiarch
            openssh-client libnss-wrapper libuid-wrapper spin clang libclang-rt-dev mmdebstrap
            cmake git patch python3-dev qemu-user gcc-riscv64-linux-gnu g++-riscv64-linux-gnu
            gfortran-riscv64-linux-gnu openssl clinfo"
        extra=$extra,test testing=yes cxx=yes
        ;;
    full) packages="$packages opencv-doc mummer autoconf clpeak pocl-opencl-icd" extra=$extra,full piglit=yes ;;
    opencl)
        packages="$packages clang-19 llvm-19-dev libclc-19 ocl-icd-opencl-dev"
        case $extra in *opencl*) ;; *) extra=$extra,opencl ;; esac
        ;;
    vexriscv | rocket) packages="$packages verilator g++" extra=$extra,$need ;;
    bitstream) extra=$extra,bitstream ;;
    c++) cxx=yes ;;
    debug) packages="$packages gdb-multiarch" ;;
    esac
done
extra=${extra#,}

as_root=
[ "$(id -u)" = 0 ] || as_root=sudo

install_packages() {
    missing=
    for package; do
        dpkg-query -W -f '${Status}' "$package" 2>/dev/null | grep -q 'ok installed' ||
            missing="$missing $package"
    done
    [ -n "$missing" ] || return 0
    echo "antler: installing$missing"
    $as_root apt-get update -qq
    # shellcheck disable=SC2086 # a list of words
    $as_root env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends $missing >/dev/null
}

# Puts a package's .deb in a new folder.
download() {
    rm -rf "$2"
    mkdir "$2"
    (
        cd "$2"
        apt-get download -qq "$1" 2>/dev/null || { $as_root apt-get update -qq && apt-get download -qq "$1"; }
    )
}

# Whole, it would take 2 GB.
unpack_piglit() {
    download piglit .cache/piglit.new
    dpkg-deb --fsys-tarfile .cache/piglit.new/piglit_*.deb | tar -xC .cache/piglit.new --wildcards \
        '*/bin/cl-*' '*/tests/cl*' '*/generated_tests/cl/*' '*/lib/libpiglitutil*'
    mv .cache/piglit.new .cache/piglit
}

# The tests start an sshd of their own. Installing the package would start one for the whole machine.
unpack_sshd() {
    rm -rf .cache/sshd
    download openssh-server .cache/sshd.new
    dpkg -x .cache/sshd.new/openssh-server_*.deb .cache/sshd.new
    libraries=$(dpkg -f .cache/sshd.new/openssh-server_*.deb Depends | tr , '\n' |
        awk '$1 ~ /^lib/ { print $1 }')
    # shellcheck disable=SC2086 # a list of words
    install_packages $libraries
    mv .cache/sshd.new .cache/sshd
}

# Debian's name, then Fedora's and Homebrew's. A dash stands for a package that they do not have.
other_names() {
    cat <<'NAMES'
gcc                     gcc                             gcc
libc6-dev               glibc-devel                     glibc
make                    make                            make
xz-utils                xz                              xz
python3                 python3                         python
qemu-system-misc        qemu-system-riscv               qemu
gcc-riscv64-unknown-elf -                               riscv64-elf-gcc
opencv-data             opencv-data                     opencv
parallel                parallel                        parallel
gdb-multiarch           gdb                             riscv64-elf-gdb
verilator               verilator                       verilator
g++                     gcc-c++                         gcc
NAMES
}

list_for_other_systems() {
    echo "antler: this system has no apt, so install what is missing yourself. These are untested:"
    for system in "2 Fedora:   dnf" "3 Homebrew: brew"; do
        other_names | awk -v wanted=" $(echo "$packages" | tr '\n' ' ') " -v column="${system%% *}" \
            'index(wanted, " " $1 " ") && $column != "-" { print $column }' | sort -u |
            xargs echo "    ${system#* } install"
    done
    echo "  Name the cross compiler with CROSS_COMPILE=, such as riscv64-elf-. Fedora has none for"
    echo "  bare metal: take one from riscv-gnu-toolchain. Put newlib's tarball in .cache/sources,"
    echo "  and for C++ that of the same GCC. Debian's names for all of it are:"
    # shellcheck disable=SC2086 # a list of words
    echo "   " $packages
}

if command -v apt-get >/dev/null; then
    # shellcheck disable=SC2086 # a list of words
    install_packages $packages
    # Since Debian 13 it is a package of its own, which QEMU 11's qemu-system-misc does not bring.
    command -v qemu-system-riscv64 >/dev/null || install_packages qemu-system-riscv
    if [ "$cxx" ]; then
        fetch="runtime/libc/cxx/fetch.sh riscv64-unknown-elf- .cache/sources"
        $fetch >/dev/null || { $as_root apt-get update -qq && $fetch >/dev/null; }
    fi
    if [ "$testing" ] && ! .cache/sshd/usr/sbin/sshd -V 2>/dev/null; then
        unpack_sshd
    fi
    [ ! "$piglit" ] || [ -d .cache/piglit ] || unpack_piglit
else
    list_for_other_systems
fi

# pip may take half a package for a whole one, so an environment that it was stopped in is dropped.
[ ! -e .cache/venv.unfinished ] || rm -rf .cache/venv
stamp=.cache/venv/installed${extra:+-$extra}
if ! cmp -s qemu/pyproject.toml "$stamp"; then
    echo "antler: making the Python environment"
    touch .cache/venv.unfinished
    [ -x .cache/venv/bin/pip ] || python3 -m venv .cache/venv
    status=0
    .cache/venv/bin/pip install --quiet --disable-pip-version-check \
        --editable "./qemu${extra:+[$extra]}" || status=$?
    [ $status -gt 128 ] || rm .cache/venv.unfinished # no signal has stopped it
    [ $status = 0 ] || exit $status
    cp qemu/pyproject.toml "$stamp"
fi
