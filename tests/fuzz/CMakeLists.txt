option(CUTLINE_FUZZ "Build the fuzzers (needs Clang; tests/fuzz/run sets it)" OFF)
if(NOT CUTLINE_FUZZ)
  return()
endif()

foreach(name IN ITEMS json delimited binary decimal)
  add_executable(fuzz_${name} ${name}.c agreement.c ../input/reading.c)
  target_link_libraries(fuzz_${name} PRIVATE cutline_api Threads::Threads)
  # The wrapper lets a fuzzer turn the fast path off.
  target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer -Wl,--wrap=pattern_match)
endforeach()
