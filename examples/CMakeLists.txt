# Each runs in the source folder, and must print what its file in expected/ has.
foreach(name demo first_machine routed_machine rate_limiter chat_room job_queue)
  hostel_executable(${name} ${name}.cpp)
  target_link_libraries(${name} PRIVATE hostel::hostel)
  if(HOSTEL_BUILD_TESTS)
    add_test(NAME Example.${name} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
             COMMAND bash -o pipefail -c "$<TARGET_FILE:${name}> | diff - examples/expected/${name}.txt")
  endif()
endforeach()

# examples/consumer is a project of its own. This builds its sources with the rest.
hostel_executable(consumer_in_tree consumer/main.cpp consumer/plugin.cpp)
target_link_libraries(consumer_in_tree PRIVATE hostel::hostel)
