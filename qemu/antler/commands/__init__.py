"""One module a command. Each has `main(arguments)`, which returns the exit status.

`cc` is antler-gcc and the other tools in qemu/bin. Neither it nor those in INTERNAL are listed.
"""

COMMANDS = {
    "run": "run an app, or a program of your own",
    "debug": "the same under gdb, stopped at the app; GDB and GDBFLAGS choose it and its flags",
    "gdbserver": "the same, waiting on loopback for an IDE's gdb, at PORT (a free one)",
    "sweep": "run every combination of lists of options, into OUT (results), here or on HOSTS",
    "compare": "show what changed between two sweeps, A and B",
    "opencl": "run the host program in ARGS, with DEVICES chips (1) on HOSTS as its OpenCL devices",
    "image": "make an image for a real board, in OUT (image); with PROMPT=1 it asks for options",
    "bitstream": "the same, in BOARD=vexriscv's SoC, placed and routed for the ULX3S",
    "report": "turn the log of such an IMAGE, UART, into a sweep's folder OUT, and OUTPUT",
    "list": "name the apps, with their parameters and classes",
    "build": "build the benchmark image, and print its path",
    "install": "install antler, its compilers and a CMake toolchain file in PREFIX (/usr/local)",
    "dist": "pack the release archive into OUT (build), and print its path",
    "help": "print this; `antler COMMAND --help` lists one command's options",
}
INTERNAL = ("opencl_device", "opencl_compiler")  # the OpenCL platform starts these
