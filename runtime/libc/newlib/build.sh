#!/bin/sh
# Usage: build.sh CROSS_COMPILE "ARCH FLAGS" PREFIX
#
# Leaves a newlib that is fit for many harts in PREFIX/{include,lib}. Fit means: linkable at any
# address, with retargetable locks, and asking __getreent() for the running hart's state. If the
# toolchain's own is fit, both folders stay empty, and the compiler finds it by itself.
set -eu
cross=$1 arch=$2
mkdir -p "$3"
prefix=$(cd "$3" && pwd)

exec 9>"$prefix/lock"
flock 9
[ -e "$prefix/ready" ] && exit 0

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
trap 'exit 130' INT TERM
cd "$work"
mkdir -p "$prefix/include" "$prefix/lib"

toolchain_is_fit() {
    cat >probe.c <<'PROBE'
#include <stdio.h>
#if !defined(_RETARGETABLE_LOCKING) || !defined(_WANT_IO_LONG_LONG) || \
    !defined(_WANT_IO_C99_FORMATS) || defined(_WANT_REENT_GLOBAL_STDIO_STREAMS)
#error unfit
#endif
int main(int argc, char **argv) { return printf("%s %f", argv[0], argc / 3.0); }
PROBE
    # shellcheck disable=SC2086 # $arch holds several flags
    "${cross}gcc" $arch -nostartfiles -specs=nosys.specs -Wl,-e,main,-Ttext=0x80000000 \
        probe.c -o probe 2>/dev/null && "${cross}nm" probe | grep -q __getreent
}

build_from_source() {
    set -- /usr/src/newlib/newlib-*.tar.*
    if [ ! -e "$1" ]; then
        echo "antler: ${cross}gcc has no newlib that is fit for many harts, and Debian's" \
            "newlib-source is not installed: run 'make setup'" >&2
        exit 1
    fi
    echo "antler: building newlib, once (about a minute)" >&2
    mkdir source objects
    tar -xf "$1" -C source --strip-components=1
    cd objects
    {
        ../source/configure --target=riscv64-unknown-elf --prefix="$work/stage" \
            --disable-multilib --disable-libgloss --disable-newlib-supplied-syscalls \
            --enable-newlib-retargetable-locking --enable-newlib-io-long-long \
            --enable-newlib-io-c99-formats \
            CC_FOR_TARGET="${cross}gcc" AR_FOR_TARGET="${cross}ar" AS_FOR_TARGET="${cross}as" \
            RANLIB_FOR_TARGET="${cross}ranlib" READELF_FOR_TARGET="${cross}readelf" \
            CFLAGS_FOR_TARGET="$arch -O2 -g1 -std=gnu11 -w -ffunction-sections -fdata-sections \
                -D__DYNAMIC_REENT__ -Wno-error=implicit-function-declaration \
                -Wno-error=int-conversion" &&
            make -j"$(nproc)" MAKEINFO=true && make install MAKEINFO=true
    } >../log 2>&1 || {
        tail -n 30 ../log >&2
        echo "antler: newlib did not build" >&2
        exit 1
    }
    cp -R "$work/stage/riscv64-unknown-elf/include" "$work/stage/riscv64-unknown-elf/lib" "$prefix"
}

toolchain_is_fit || build_from_source
touch "$prefix/ready"
