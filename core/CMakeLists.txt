hostel_library(core)
target_link_libraries(hostel_core PUBLIC tl::expected Boost::headers Boost::json Threads::Threads
                                  PRIVATE fmt::fmt)
