hostel_executable(wiring_without_mistakes mistakes.cpp)
target_link_libraries(wiring_without_mistakes PRIVATE hostel::sst)
add_test(NAME Wiring.WithoutMistakesItWorks COMMAND wiring_without_mistakes)

# The compiler's output must match both `says` and `names`, in either order.
function(expect_refused mistake says names)
  add_test(NAME Wiring.${mistake}
           COMMAND ${CMAKE_CXX_COMPILER} -std=c++20 -fsyntax-only -D${mistake} -I${PROJECT_SOURCE_DIR}/core/include
                   -I${PROJECT_SOURCE_DIR}/sst/include ${CMAKE_CURRENT_SOURCE_DIR}/mistakes.cpp)
  set_tests_properties(Wiring.${mistake} PROPERTIES
                       PASS_REGULAR_EXPRESSION "${names}.*${says};${says}.*${names}")
endfunction()

expect_refused(NO_SUPPLIER "missing route: no SuppliedBy" "RouteOfMessage<[^>]*Beep, [^>]*Pitch")
expect_refused(NO_OWNER "missing route: no AbsorbedBy" "RouteOfEffect<[^>]*Beep, [^>]*Sound")
expect_refused(TWO_OWNERS "has two owners" "RouteOfEffect<[^>]*Beep, [^>]*Sound")
expect_refused(SAME_CODE "repeated device code" "DevicePair<[^\n]*left[^\n]*right")
expect_refused(STANDARD_NAME "repeated device name" "DevicePair<[^\n]*cpu[^\n]*cpu")
