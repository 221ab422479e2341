hostel_library(sst)
# Elsewhere Xbyak would take the processor for a 32-bit x86, and declare no 64-bit registers.
target_compile_definitions(hostel_sst PRIVATE XBYAK64)
target_link_libraries(hostel_sst PUBLIC hostel::core PRIVATE fmt::fmt $<BUILD_INTERFACE:xbyak::xbyak>)
