cmake_minimum_required(VERSION 3.23)
project(outside C CXX)

find_package(OpenMP REQUIRED)
find_package(Threads REQUIRED)
find_library(MATH m REQUIRED)

include(CheckFunctionExists)
check_function_exists(popen HAS_POPEN)
if(HAS_POPEN)
  message(FATAL_ERROR "The check did not link.")
endif()

add_library(sum sum.c)
target_link_libraries(sum PRIVATE OpenMP::OpenMP_C ${MATH})
add_executable(main main.c)
target_link_libraries(main sum Threads::Threads)
add_executable(twice twice.cpp)
target_link_libraries(twice OpenMP::OpenMP_CXX)

enable_testing()
add_test(NAME twice COMMAND twice 21)
set_tests_properties(twice PROPERTIES PASS_REGULAR_EXPRESSION "42 on 64 threads")
