find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)
include(GoogleTest)

# Programs for differential tests, and a second, plain implementation to hold them against.
add_library(hostel_differential STATIC support/generator.cpp support/reference.cpp support/differential.cpp)
hostel_configure(hostel_differential)
target_include_directories(hostel_differential PUBLIC . PRIVATE ../sst/src)
target_link_libraries(hostel_differential PUBLIC hostel::sst fmt::fmt)

add_subdirectory(fuzz)

add_library(hostel_test_support STATIC support/support.cpp support/process.cpp)
hostel_configure(hostel_test_support)
target_include_directories(hostel_test_support PUBLIC .)
target_link_libraries(hostel_test_support PUBLIC hostel::hostel GTest::gmock GTest::gtest_main)
target_compile_definitions(hostel_test_support PRIVATE HOSTEL_BIN_DIR="${PROJECT_BINARY_DIR}/bin")

set(suites core sst codepool actor supervisor service)
if(CMAKE_CXX_FLAGS MATCHES "-fsanitize")
  target_compile_definitions(hostel_test_support PUBLIC HOSTEL_SANITIZED)
else()
  # The first replaces the allocator, as a sanitizer does. The second checks text, not memory.
  list(APPEND suites refusal docs)
  add_subdirectory(wiring)
endif()

# Tests run in the source folder, so that they name files as a user does.
foreach(suite ${suites})
  file(GLOB sources CONFIGURE_DEPENDS ${suite}/*_test.cpp)
  hostel_executable(${suite}_tests ${sources})
  target_link_libraries(${suite}_tests PRIVATE hostel_test_support hostel_differential rapidcheck)
  gtest_discover_tests(${suite}_tests WORKING_DIRECTORY ${PROJECT_SOURCE_DIR} DISCOVERY_MODE PRE_TEST
                       NO_PRETTY_VALUES)
endforeach()
target_link_libraries(service_tests PRIVATE hostel::service)

hostel_executable(test_peer actor/peer.cpp)
target_link_libraries(test_peer PRIVATE hostel::hostel)

# Built everywhere, so that it is linted, and linked only under ThreadSanitizer.
add_library(hostel_caf_order OBJECT EXCLUDE_FROM_ALL support/caf_order.cpp)
hostel_configure(hostel_caf_order)
target_link_libraries(hostel_caf_order PRIVATE CAF::core)
if(CMAKE_CXX_FLAGS MATCHES "-fsanitize=thread")
  list(TRANSFORM suites APPEND _tests OUTPUT_VARIABLE programs)
  foreach(program ${programs} test_peer hostel_command)
    target_link_libraries(${program} PRIVATE hostel_caf_order)
  endforeach()
endif()
