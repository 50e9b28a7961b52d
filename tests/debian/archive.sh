#!/bin/sh
# Usage: archive.sh FILE
#
# Prints the archive that this machine takes Debian from, and writes its settings for reaching that
# to FILE. mmdebstrap reads none of them by itself.
set -eu
apt-config dump Acquire::http Acquire::https >"$1"
# shellcheck disable=SC2016 # apt expands it
apt-get indextargets --format '$(REPO_URI)' 'Origin: Debian' 'Label: Debian' | head -n 1 | grep . || {
    echo "antler: apt knows no Debian archive: run 'apt-get update'" >&2
    exit 1
}
