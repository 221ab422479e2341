# How every target of the project is built. Nothing here touches a host project's own flags.
include(GNUInstallDirs)

option(HOSTEL_WARNINGS_AS_ERRORS "Treat warnings as errors" ${PROJECT_IS_TOP_LEVEL})

function(hostel_configure target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  # Designated initializers leave options at their defaults on purpose.
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wpedantic -Wshadow -Wconversion
                         -Wno-sign-conversion -Wno-missing-field-initializers)
  # libstdc++ 12's stable_sort calls a function that it deprecates, and clang blames the caller.
  target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:Clang>:-Wno-deprecated-declarations>)
  set_target_properties(${target} PROPERTIES CXX_EXTENSIONS OFF
                        COMPILE_WARNING_AS_ERROR ${HOSTEL_WARNINGS_AS_ERRORS})
endfunction()

# The library of one folder, from all that is under its src/. It sees the headers of the folders
# that it links and no others, which is what enforces their order.
function(hostel_library folder)
  set(target hostel_${folder})
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.cpp)
  add_library(${target} STATIC ${sources})
  add_library(hostel::${folder} ALIAS ${target})
  hostel_configure(${target})
  target_include_directories(${target} PRIVATE src
    PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
           $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
  # Position independent, so that a host may be a shared object; still free to inline.
  target_compile_options(${target} PRIVATE -fno-semantic-interposition)
  set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON EXPORT_NAME ${folder})
endfunction()

function(hostel_executable target)
  add_executable(${target} ${ARGN})
  hostel_configure(${target})
  set_target_properties(${target} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
endfunction()
