"""The processes behind the OpenCL platform of qemu/opencl/icd.

protocol    their messages
clang       Clang's flags, and a program's options
tools       builds the ICD, the compiler and the image
compiler    builds one program
session     what `antler opencl` tells the devices, and what they leave for it
memory_plan, ram    a chip's memory
results     what a chip has measured
chip        a QEMU that runs runtime/opencl
device      answers the ICD for one chip
remote      the same, over ssh
summary     merges the devices' results
"""
