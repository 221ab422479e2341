cmake_minimum_required(VERSION 3.25)
project(consumer LANGUAGES CXX)

if(NOT HOSTEL_GIT_URL)
  set(HOSTEL_GIT_URL $ENV{HOSTEL_GIT_URL})
endif()
if(HOSTEL_GIT_URL)
  include(FetchContent)
  FetchContent_Declare(hostel GIT_REPOSITORY ${HOSTEL_GIT_URL} GIT_TAG main)
  FetchContent_MakeAvailable(hostel)
else()
  find_package(hostel REQUIRED)
endif()

# A shared object, as a server's plug-in would be. A program links hostel in the same way.
add_library(plugin SHARED plugin.cpp)
target_link_libraries(plugin PRIVATE hostel::hostel)

add_executable(consumer main.cpp)
target_link_libraries(consumer PRIVATE plugin)
