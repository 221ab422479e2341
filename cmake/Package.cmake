# Installing, the config package behind find_package(hostel), and the Debian package.
include(CMakePackageConfigHelpers)

set(folders core sst codepool actor supervisor)
set(config_folder ${CMAKE_INSTALL_LIBDIR}/cmake/hostel)
if(HOSTEL_BUILD_COMMAND)
  list(APPEND folders service)
  install(TARGETS hostel_command)
endif()
foreach(folder ${folders})
  install(TARGETS hostel_${folder} EXPORT hostel)
  install(DIRECTORY ${folder}/include/ TYPE INCLUDE)
endforeach()
install(TARGETS hostel EXPORT hostel)
install(EXPORT hostel NAMESPACE hostel:: FILE hostel-targets.cmake DESTINATION ${config_folder})

configure_file(cmake/hostel-config.cmake.in hostel-config.cmake @ONLY)
write_basic_package_version_file(hostel-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${PROJECT_BINARY_DIR}/hostel-config.cmake ${PROJECT_BINARY_DIR}/hostel-config-version.cmake
              cmake/FindCAF.cmake cmake/FindPrometheus.cmake DESTINATION ${config_folder})
install(DIRECTORY docs/ TYPE DOC)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The hostel maintainers")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
# The libraries are static, so a host's build needs these too. They bring what the command needs.
set(CPACK_DEBIAN_PACKAGE_DEPENDS
    "libcaf-dev, libboost1.81-dev, libboost-json1.81-dev, libboost-url1.81-dev, libspdlog-dev, \
libfmt-dev, libexpected-dev, libssl-dev, libtomlplusplus-dev, prometheus-cpp-dev, libedit2")
include(CPack)
