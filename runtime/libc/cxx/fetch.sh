#!/bin/sh
# Usage: fetch.sh CROSS_COMPILE SOURCES
#
# Prints the path of the source of that compiler's major version. It is a tarball in the folder
# SOURCES, or Debian's installed one. If there is neither, Debian's is downloaded into SOURCES.
set -eu
major=$("${1}gcc" -dumpversion | cut -d. -f1)
mkdir -p "$2"
sources=$(cd "$2" && pwd)
exec 9>"$sources/lock"
flock 9

print_and_exit_if_there() {
    for tarball in "$sources/gcc-$major".*.tar.* "/usr/src/gcc-$major/gcc-$major".*.tar.*; do
        [ ! -e "$tarball" ] || { echo "$tarball" && exit 0; }
    done
}

print_and_exit_if_there
rm -rf "$sources/draft"
mkdir "$sources/draft"
cd "$sources/draft"
echo "antler: downloading GCC $major's source, once (about 80 MB)" >&2
if apt-get download -qq -o APT::Sandbox::User=root "gcc-$major-source" >&2; then
    dpkg -x ./*.deb .
    mv "usr/src/gcc-$major/gcc-$major".*.tar.* ..
fi
rm -rf "$sources/draft"
print_and_exit_if_there
echo "antler: C++ needs GCC $major's source: install Debian's gcc-$major-source, or put" \
    "gcc-$major.*.tar.xz in $sources" >&2
exit 1
