# cmake --toolchain PREFIX/share/antler/toolchain.cmake

get_filename_component(ANTLER_PREFIX "${CMAKE_CURRENT_LIST_DIR}/../.." ABSOLUTE)

set(CMAKE_SYSTEM_NAME Generic)
set(CMAKE_SYSTEM_PROCESSOR riscv)
set(CMAKE_C_COMPILER "${ANTLER_PREFIX}/bin/antler-cc")
set(CMAKE_CXX_COMPILER "${ANTLER_PREFIX}/bin/antler-c++")
if(NOT CMAKE_CROSSCOMPILING_EMULATOR)
  set(CMAKE_CROSSCOMPILING_EMULATOR "${ANTLER_PREFIX}/bin/antler" run --)
endif()

# CMake would guess these from the compiler's name, and end up with the host's.
foreach(tool ar ranlib nm objcopy objdump strip)
  string(TOUPPER ${tool} name)
  find_program(CMAKE_${name} riscv64-unknown-elf-${tool})
endforeach()

# The host's libraries and headers are of no use here. Name your own with CMAKE_PREFIX_PATH.
set(CMAKE_IGNORE_PREFIX_PATH / /usr /usr/local)

# For find_library(... m).
file(GLOB CMAKE_LIBRARY_PATH "${ANTLER_PREFIX}/lib/antler/.cache/newlib/rv64gc-*/lib")
