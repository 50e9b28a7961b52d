"""The programs of ../shared/cases/library, and what each must do."""

from support import shared

OUTPUTS = {
    "abort_handler": "SIGABRT handler ran\n",
    "cond_destroy": "touched after destroy: 0\n",
    "doacross_empty": "done\n",
    "join_main": "join(main): Success, value 7\n",
    "nothrow_new": "live 1\ndone\n",
    "timed_past": "cond: Connection timed out\nsem: Connection timed out\n",
    "tls_destructor_order": "~thread_local\n~static\n",
    "unlink_folder": "unlink(folder) = -1 Is a directory\n",
    "whole_lines": "".join(f"hart {hart} says hi\n" for hart in range(4)),
}


def check_all(folder, run, only_portable=False):
    """`run` takes the options of `antler run`, and runs that in the folder."""
    (folder / "emptydir").mkdir()
    sources = sorted(shared("cases/library").iterdir())
    assert len(sources) >= 24
    for source in sources:
        if only_portable and b"<antler.h>" in source.read_bytes():
            continue
        copy = folder / source.name
        copy.write_bytes(source.read_bytes())
        for timing in ("chip", "native"):
            done = run(
                src=copy, cflags="-fopenmp" * ("doacross" in copy.name), harts=4, timing=timing
            )
            lines = done.stdout.splitlines(keepends=True)
            said = "".join(sorted(lines) if source.stem == "whole_lines" else lines)
            assert said == OUTPUTS[source.stem] if source.stem in OUTPUTS else "PASS\n" in lines, (
                source
            )
            assert done.returncode == 3 * (source.stem == "abort_handler"), done.stderr
