hostel_library(actor)
target_link_libraries(hostel_actor PUBLIC hostel::codepool CAF::core CAF::io CAF::openssl
                                   PRIVATE OpenSSL::SSL)
