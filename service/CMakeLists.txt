find_package(Boost 1.81 REQUIRED CONFIG COMPONENTS url)
find_package(CLI11 REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(tomlplusplus REQUIRED)
pkg_check_modules(libedit REQUIRED IMPORTED_TARGET libedit)
find_package(Prometheus REQUIRED)

hostel_library(service)
target_link_libraries(hostel_service PUBLIC hostel::supervisor
                      PRIVATE Boost::url OpenSSL::Crypto Prometheus::core tomlplusplus::tomlplusplus)

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS src/page.html)
file(READ src/page.html page)
file(CONFIGURE OUTPUT generated/page.inc CONTENT "R\"page(@page@)page\"\n" @ONLY)
target_include_directories(hostel_service PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)

file(GLOB command_sources CONFIGURE_DEPENDS command/*.cpp)
hostel_executable(hostel_command ${command_sources})
target_link_libraries(hostel_command PRIVATE hostel::service CLI11::CLI11 PkgConfig::libedit)
target_compile_definitions(hostel_command PRIVATE HOSTEL_VERSION="${PROJECT_VERSION}")
set_target_properties(hostel_command PROPERTIES OUTPUT_NAME hostel)
