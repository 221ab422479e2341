find_package(benchmark REQUIRED)

hostel_executable(workload main.cpp stage.cpp code.cpp growth.cpp isolation.cpp messaging.cpp
                  peers/kernels.cpp)
target_link_libraries(workload PRIVATE hostel::hostel benchmark::benchmark Boost::json)
# Otherwise g++ turns half of fib's calls into a loop.
set_source_files_properties(peers/kernels.cpp PROPERTIES COMPILE_OPTIONS -fno-optimize-sibling-calls)
