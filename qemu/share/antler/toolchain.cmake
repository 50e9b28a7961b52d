# cmake --toolchain PREFIX/share/antler/toolchain.cmake
# In a checkout, PREFIX is qemu.

get_filename_component(ANTLER_PREFIX "${CMAKE_CURRENT_LIST_DIR}/../.." ABSOLUTE)

set(CMAKE_SYSTEM_NAME Generic)
set(CMAKE_SYSTEM_PROCESSOR riscv)
# From these names CMake finds antler-ar and the rest.
set(CMAKE_C_COMPILER "${ANTLER_PREFIX}/bin/antler-gcc")
set(CMAKE_CXX_COMPILER "${ANTLER_PREFIX}/bin/antler-g++")
if(NOT CMAKE_CROSSCOMPILING_EMULATOR)
  set(CMAKE_CROSSCOMPILING_EMULATOR "${ANTLER_PREFIX}/bin/antler" run --)
endif()

# The host's libraries and headers are of no use here. Name your own with CMAKE_PREFIX_PATH.
set(CMAKE_IGNORE_PREFIX_PATH / /usr /usr/local)

# For find_library(... m).
file(REAL_PATH "${ANTLER_PREFIX}/bin/antler" ANTLER_COMMAND)
get_filename_component(ANTLER_ROOT "${ANTLER_COMMAND}/../../.." ABSOLUTE)
file(GLOB CMAKE_LIBRARY_PATH "${ANTLER_ROOT}/.cache/newlib/rv64gc-*/lib")
