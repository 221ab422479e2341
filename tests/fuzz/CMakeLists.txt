# Only the `fuzz` preset can link these. The others declare them too, so that they are linted.
function(hostel_fuzzer name)
  hostel_executable(fuzz_${name} ${name}.cpp)
  set_target_properties(fuzz_${name} PROPERTIES EXCLUDE_FROM_ALL ON)
  target_include_directories(fuzz_${name} PRIVATE ..)
  target_link_libraries(fuzz_${name} PRIVATE ${ARGN})
  target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
endfunction()

add_library(hostel_mutator OBJECT EXCLUDE_FROM_ALL mutator.cpp)
hostel_configure(hostel_mutator)
target_include_directories(hostel_mutator PRIVATE ../../sst/src)
target_link_libraries(hostel_mutator PUBLIC hostel_differential)
# What the mutator itself covers and compares says nothing of an input.
if(CMAKE_CXX_FLAGS MATCHES "fuzzer")
  target_compile_options(hostel_mutator PRIVATE -fno-sanitize=fuzzer-no-link)
endif()

hostel_fuzzer(reader hostel_mutator)
hostel_fuzzer(run hostel_mutator)
hostel_fuzzer(wire hostel::actor)
