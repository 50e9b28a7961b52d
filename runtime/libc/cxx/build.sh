#!/bin/sh
# Usage: build.sh CROSS_COMPILE PREFIX SOURCES WORK
#
# Builds GCC's libstdc++, and the files beside this one, into PREFIX/{include,lib}. The empty folder
# WORK has only `gcc` and `g++`, which compile and link for the board without a C++ library.
set -eu
cross=$1 prefix=$2 work=$4
here=$(cd "$(dirname "$0")" && pwd)
source=$("$here/fetch.sh" "$cross" "$3")
flags="-O2 -pipe -isystem $work/ours -ffile-prefix-map=$work/source/="
stage=$work/stage
cd "$work"

unpack() {
    mkdir source
    cp -R "$here/include" ours
    tar -xf "$source" -C source --strip-components=1 --wildcards --no-wildcards-match-slash \
        --exclude='[0-9][0-9]_*' --exclude=html '*/libstdc++-v3' '*/libgcc/*.h' '*/libiberty' \
        '*/include' '*/config*' '*/libbacktrace' '*/gcc/BASE-VER' '*/gcc/DATESTAMP' \
        '*/install-sh' '*/ltmain.sh' '*/missing' '*/mkinstalldirs'
    # Weak references would leave a program without locks unless it links pthread_cancel().
    sed -i 's/define GTHREAD_USE_WEAK 1/define GTHREAD_USE_WEAK 0/' source/libgcc/gthr.h
    sed -i 's/-DGTHREAD_USE_WEAK /-DGTHREAD_USE_WEAK=0 /' source/libstdc++-v3/configure
    # The compiler has no inline atomics for bytes, so configure would guard all counts by a mutex.
    echo 'atomicity_dir=cpu/generic/atomicity_builtins' >>source/libstdc++-v3/configure.host
    # It takes the thread model from the compiler, which was built without threads.
    sed -i 's/^\( *target_thread_file=\).*/\1posix/' source/libstdc++-v3/configure
    mkdir -p objects/libgcc objects/libstdc++-v3
    cp source/libgcc/gthr-posix.h objects/libgcc/gthr-default.h
}

configure() {
    "${cross}ar" qc "$work/libpthread.a" # its probes name this
    ../../source/libstdc++-v3/configure --host=riscv64-unknown-elf --prefix="$stage" \
        --with-gxx-include-dir="$stage/include" --with-newlib --disable-shared --disable-multilib \
        --disable-nls --disable-libstdcxx-pch --enable-clocale=generic --enable-libstdcxx-threads \
        --enable-libstdcxx-time=yes --with-libstdcxx-lock-policy=atomic \
        CC="$work/gcc" CXX="$work/g++" AR="${cross}ar" RANLIB="${cross}ranlib" NM="${cross}nm" \
        CFLAGS="$flags" CXXFLAGS="$flags" LDFLAGS="-L$work" \
        glibcxx_cv_getentropy=no glibcxx_cv_arc4random=no
    # For newlib it tests none of these, and assumes the opposite.
    for feature in TLS __CXA_THREAD_ATEXIT ALIGNED_ALLOC POSIX_MEMALIGN QUICK_EXIT AT_QUICK_EXIT \
        TIMESPEC_GET STRTOLD USELOCALE SETENV HYPOTF LINUX_FUTEX; do
        sed -i "s,^/\* #undef HAVE_$feature \*/,#define HAVE_$feature 1," config.h
    done
    sed -i '/define HAVE_ICONV /d' config.h
}

# configure succeeds without any of these.
check_configuration() {
    for feature in HAVE_TLS HAVE___CXA_THREAD_ATEXIT HAVE_LINUX_FUTEX HAVE_DIRENT_H _GLIBCXX_HAS_GTHREADS \
        _GLIBCXX_ATOMIC_BUILTINS _GLIBCXX_USE_C99_MATH_TR1 _GLIBCXX11_USE_C99_STDLIB \
        _GLIBCXX_USE_CLOCK_MONOTONIC _GLIBCXX_USE_PTHREAD_RWLOCK_T _GLIBCXX_USE_WCHAR_T \
        _GTHREAD_USE_MUTEX_TIMEDLOCK; do
        grep -q "^#define $feature 1" config.h || missing="${missing:-} $feature"
    done
    [ -z "${missing:-}" ] || { echo "it was configured without$missing" && exit 1; }
}

compile() {
    for part in include libsupc++ src; do
        make -j"$(nproc)" -C $part
    done
    make -C include install
    make -C libsupc++ install-data
    cp -R "$stage"/include/riscv64-unknown-elf/* "$stage/include"
    rm -r "$stage/include/riscv64-unknown-elf"
    # So that a C file in the same command finds the compiler's.
    sed -i 's/^#elif defined __clang__$/#elif !defined __cplusplus/' "$stage/include/stdatomic.h"
    mkdir -p "$stage/lib"
    cp src/.libs/libstdc++.a "$stage/lib"
}

# These stubs give the long double functions only double's precision.
drop_stubs_if_libm_has_the_functions() {
    echo 'long double logl(long double); int main(int n, char **v) { return logl(n); }' >probe.c
    if "$work/gcc" probe.c -o probe; then
        "${cross}ar" d "$stage/lib/libstdc++.a" math_stubs_long_double.o
    fi
}

compile_our_part() {
    cp -R "$here/include" "$stage"
    cd "$here/../../.."
    set -- -c -O2 -g -Wall -Wextra -Werror -fexceptions -fdebug-prefix-map="$PWD"=.
    for file in runtime/libc/cxx/*.c runtime/libc/cxx/*.cpp; do
        "$work/gcc" "$@" -isystem "$stage/include" "$file" -o "$work/ours/${file##*/}.o"
    done
    # Programs link the first archive whole, ahead of libgcc, and the second as they need it.
    "${cross}ar" qcsD "$stage/lib/libantler-cxx.a" "$work/ours/find_fde.c.o"
    rm "$work/ours/find_fde.c.o"
    "${cross}ar" d "$stage/lib/libstdc++.a" vterminate.o
    "${cross}ar" qsD "$stage/lib/libstdc++.a" "$work"/ours/*.o
    cp "$here/antler-unwind.ld" "$stage/lib"
}

echo "antler: building libstdc++, once (about a minute)" >&2
trap '[ $? = 0 ] || { tail -n 30 "$work/log"; } >&3' EXIT
exec 3>&2 >log 2>&1
unpack
cd objects/libstdc++-v3
configure
check_configuration
compile
drop_stubs_if_libm_has_the_functions
compile_our_part
cp -R "$stage/include" "$stage/lib" "$prefix"
