"""The antler command: builds the firmware, and runs it on QEMU under the chip model.

The command is the public interface; these modules are not. Each line imports only from those above:

errors, paths, host, tools, files, streams, plurals   the host machine
formats     users' files
elf         an image's contents, symbols, source lines and backtraces
config      options, boards and chips
build       the firmware, the model and users' programs
soc         the VexRiscv SoC's RTL, simulator and bitstream
runners     boot an image: on QEMU, on RTL, as a process, or by a board's own command
analysis    names what the model has counted
job         one run, from options to exit status
sweep       many runs, kept in a folder
opencl      the processes behind the OpenCL platform
commands    one module a command
cli         chooses the command, and turns a failure into a message and a status

gdb_commands and gdb_variables run inside gdb, and of the rest import only plurals.
"""
