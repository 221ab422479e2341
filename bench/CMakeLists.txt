hostel_executable(workload main.cpp code.cpp isolation.cpp messaging.cpp)
target_link_libraries(workload PRIVATE hostel::hostel)
