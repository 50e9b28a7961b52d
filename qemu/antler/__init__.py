"""The antler command: builds the firmware, and runs it on QEMU under the chip model.

The command is the public interface; these modules are not.
"""
