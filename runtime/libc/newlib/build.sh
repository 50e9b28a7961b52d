#!/bin/sh
# Usage: build.sh CROSS_COMPILE "ARCH FLAGS" PREFIX SOURCES [GLIBC]
#
# Builds a newlib that is fit for many harts into PREFIX/{include,lib}. Fit means: linkable at any
# address, with retargetable locks, and asking __getreent() for the running hart's state. The source
# is Debian's, or a tarball in the folder SOURCES.
#
# GLIBC is a folder with glibc's static libraries for the same processor. Its libm then takes the
# place of newlib's, which is wrong for many special values and has no long double.
set -eu
cross=$1 arch=$2 glibc=${5:-}
here=$(cd "$(dirname "$0")" && pwd)
mkdir -p "$3"
prefix=$(cd "$3" && pwd)

exec 9>"$prefix/lock"
flock 9
[ -e "$prefix/ready" ] && exit 0

for source in "$PWD/$4"/newlib-*.tar.* /usr/src/newlib/newlib-*.tar.*; do
    [ -e "$source" ] && break
done
if [ ! -e "$source" ]; then
    echo "antler: newlib's source is not installed: run 'make setup'" >&2
    exit 1
fi

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
trap 'exit 130' INT TERM
cd "$work"
stage=$work/stage/riscv64-unknown-elf

build() {
    mkdir source objects
    tar -xf "$source" -C source --strip-components=1
    cp "$here/../include/machine/_types.h" source/newlib/libc/include/machine
    # Its libm cannot be configured away. Empty files at least compile quickly.
    [ -z "$glibc" ] || truncate -s 0 source/newlib/libm/math/*.c source/newlib/libm/complex/*.c
    # Two kinds of call frame information: for backtraces, and for exceptions that pass qsort().
    printf '#ifndef __ASSEMBLER__\n__asm__(".cfi_sections .debug_frame, .eh_frame");\n#endif\n' >cfi.h
    cd objects
    ../source/configure --target=riscv64-unknown-elf --prefix="$work/stage" \
        --disable-multilib --disable-libgloss --disable-newlib-supplied-syscalls \
        --disable-dependency-tracking --enable-newlib-retargetable-locking \
        --enable-newlib-global-stdio-streams --enable-newlib-global-atexit --enable-newlib-mb \
        --enable-newlib-io-long-long --enable-newlib-io-c99-formats \
        CC_FOR_TARGET="${cross}gcc" AR_FOR_TARGET="${cross}ar" AS_FOR_TARGET="${cross}as" \
        RANLIB_FOR_TARGET="${cross}ranlib" READELF_FOR_TARGET="${cross}readelf" \
        CFLAGS_FOR_TARGET="$arch -O2 -g1 -pipe -std=gnu11 -w -ffunction-sections -fdata-sections \
            -funwind-tables -D__DYNAMIC_REENT__ -DHAVE_BLKSIZE -include $work/cfi.h \
            -fdebug-prefix-map=$work/source/newlib=newlib \
            -Wno-error=implicit-function-declaration -Wno-error=int-conversion" &&
        make -j"$(nproc)" MAKEINFO=true && make install MAKEINFO=true
}

# Ours are weak, so newlib's would win wherever its object is linked for another function.
hide_what_we_replace() {
    for name in printf fprintf sprintf snprintf asprintf dprintf scanf fscanf sscanf; do
        printf '%s\n' $name v$name
    done >replaced
    for name in strtof strtod strtold wcstof wcstod wcstold; do
        printf '%s\n' $name ${name}_l
    done >>replaced
    printf '%s\n' atof remove rename signal raise >>replaced
    "${cross}objcopy" --localize-symbols=replaced "$stage/lib/libc.a"
}

# glibc keeps frexp() and a few like it in its libc. runtime/libc/math/glibc has the rest.
take_libm_from_glibc() {
    mkdir members
    # shellcheck disable=SC2046 # a list of words
    "${cross}ar" x --output members "$glibc/libc.a" $("${cross}ar" t "$glibc/libc.a" | grep '^s_')
    cp "$glibc/libm.a" libm.a
    "${cross}ar" qs libm.a members/*.o
    "${cross}objcopy" --redefine-sym __libc_errno=errno libm.a
    "${cross}objcopy" --redefine-sym errno=ant__libm_errno --redefine-sym __signgam=ant__signgam \
        --redefine-sym __stack_chk_guard=ant__libm_stack_chk_guard \
        --redefine-sym __stack_chk_fail=ant__libm_stack_chk_fail libm.a "$stage/lib/libm.a"
}

echo "antler: building newlib, once (about a minute)" >&2
(build) >log 2>&1 || {
    tail -n 30 log >&2
    echo "antler: newlib did not build" >&2
    exit 1
}
hide_what_we_replace
[ -z "$glibc" ] || take_libm_from_glibc
# The compiler has its own of these two headers, and newlib's do not work with it.
rm "$stage/lib/libg.a" "$stage/include/stdatomic.h" "$stage/include/tgmath.h"
cp -R "$stage/include" "$stage/lib" "$prefix"
touch "$prefix/ready"
