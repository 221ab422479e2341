find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)
include(GoogleTest)

# Programs for differential tests, and a second, plain implementation to hold them against.
add_library(hostel_differential STATIC support/generator.cpp support/reference.cpp support/differential.cpp)
hostel_configure(hostel_differential)
target_include_directories(hostel_differential PUBLIC . PRIVATE ../sst/src)
target_link_libraries(hostel_differential PUBLIC hostel::sst fmt::fmt)

add_library(hostel_test_support STATIC support/support.cpp)
hostel_configure(hostel_test_support)
target_include_directories(hostel_test_support PUBLIC .)
target_link_libraries(hostel_test_support PUBLIC hostel::hostel GTest::gmock GTest::gtest_main)

if(CMAKE_CXX_FLAGS MATCHES "-fsanitize")
  target_compile_definitions(hostel_test_support PUBLIC HOSTEL_SANITIZED)
endif()

# One program for each folder. Tests run in the source folder, so that they name files as a user does.
foreach(folder core sst codepool actor supervisor service)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*_test.cpp)
  if(NOT sources)
    continue()
  endif()
  hostel_executable(${folder}_tests ${sources})
  target_link_libraries(${folder}_tests PRIVATE hostel_test_support hostel_differential rapidcheck)
  gtest_discover_tests(${folder}_tests WORKING_DIRECTORY ${PROJECT_SOURCE_DIR} DISCOVERY_MODE PRE_TEST
                       NO_PRETTY_VALUES)
endforeach()
