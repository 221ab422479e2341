hostel_library(sst)
target_link_libraries(hostel_sst PUBLIC hostel::core PRIVATE fmt::fmt $<BUILD_INTERFACE:xbyak::xbyak>)
