find_package(benchmark REQUIRED)

add_library(hostel_bench_stage STATIC stage.cpp)
hostel_configure(hostel_bench_stage)
target_include_directories(hostel_bench_stage PUBLIC .)
target_link_libraries(hostel_bench_stage PUBLIC hostel::hostel benchmark::benchmark)

hostel_executable(workload main.cpp code.cpp growth.cpp isolation.cpp messaging.cpp peers/kernels.cpp)
target_link_libraries(workload PRIVATE hostel_bench_stage Boost::json)
# Otherwise g++ turns half of fib's calls into a loop.
set_source_files_properties(peers/kernels.cpp PROPERTIES COMPILE_OPTIONS -fno-optimize-sibling-calls)

hostel_executable(sweep sweep/main.cpp sweep/instructions.cpp sweep/operations.cpp sweep/world.cpp)
target_link_libraries(sweep PRIVATE hostel_bench_stage)
