hostel_library(codepool)
target_link_libraries(hostel_codepool PUBLIC hostel::sst spdlog::spdlog PRIVATE OpenSSL::Crypto)
