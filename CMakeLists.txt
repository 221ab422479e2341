cmake_minimum_required(VERSION 3.25)
project(hostel VERSION 0.1.0 LANGUAGES CXX
        DESCRIPTION "Untrusted guest programs as supervised, metered actors")

option(HOSTEL_BUILD_COMMAND "Build the HTTP service and the hostel command" ${PROJECT_IS_TOP_LEVEL})
option(HOSTEL_BUILD_EXAMPLES "Build the examples" ${PROJECT_IS_TOP_LEVEL})
option(HOSTEL_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(HOSTEL_BUILD_BENCHMARKS "Build the benchmarks" ${PROJECT_IS_TOP_LEVEL})

list(APPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/cmake)
include(Targets)
include(Dependencies)

# Each folder may use only those before it.
foreach(folder core sst codepool actor supervisor)
  add_subdirectory(${folder})
endforeach()

add_library(hostel INTERFACE)
add_library(hostel::hostel ALIAS hostel)
target_link_libraries(hostel INTERFACE hostel::supervisor)

if(HOSTEL_BUILD_COMMAND)
  add_subdirectory(service)
endif()
if(HOSTEL_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(HOSTEL_BUILD_EXAMPLES)
  add_subdirectory(examples)
endif()
if(HOSTEL_BUILD_BENCHMARKS)
  add_subdirectory(bench)
endif()
if(PROJECT_IS_TOP_LEVEL)
  include(Package)
endif()
