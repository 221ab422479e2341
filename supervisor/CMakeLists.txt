hostel_library(supervisor)
target_link_libraries(hostel_supervisor PUBLIC hostel::actor)
