#!/bin/sh
# Usage: run.sh test | test-full | lint | bench | figures [--ONLY=the tests or tables to pick]
set -eu
cd "$(dirname "$0")/.."
# The tests run make themselves, and must not inherit this one's options.
unset MAKEFLAGS MFLAGS MAKELEVEL MAKEOVERRIDES
# They start Python a thousand times.
unset PYTHONDONTWRITEBYTECODE

goal=$1 only=
shift
for option; do
    case $option in
    --ONLY=*) only=${option#*=} ;;
    *)
        echo "antler: make $goal takes only ONLY=, not ${option#--}" >&2
        exit 2
        ;;
    esac
done
if [ ! -x .cache/venv/bin/pytest ]; then
    echo "antler: the tests' tools are not installed: run 'make setup $goal'" >&2
    exit 2
fi
PATH=$PWD/.cache/venv/bin:$PATH
# Side by side, for much of building the libraries is serial.
case $goal in test*) qemu/bin/antler build --board virt32 >/dev/null & ;; esac
qemu/bin/antler build >/dev/null
case $goal in test*) qemu/bin/antler-g++ -fsyntax-only docs/examples/hello.cpp ;; esac
wait

case $goal in
test) exec pytest -q -n auto --dist worksteal -m 'not full' -k "$only" tests ;;
test-full) exec pytest -q -n auto --dist worksteal -k "$only" tests ;;
lint) exec pytest -q -n auto tests/test_lint.py ;;
figures) PYTHONPATH=tests exec python -m bench.figures "$only" ;;
bench)
    python tests/bench/model_speed.py
    exec python tests/bench/openmp.py
    ;;
esac
