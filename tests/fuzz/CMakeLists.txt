option(CUTLINE_FUZZ "Link the fuzzers (needs Clang; tests/fuzz/run sets it)" OFF)

add_library(fuzz_support OBJECT agreement.c ../input/reading.c)
target_link_libraries(fuzz_support PUBLIC cutline_api Threads::Threads)

foreach(name IN ITEMS json delimited binary decimal manifest query accept)
  if(CUTLINE_FUZZ)
    add_executable(fuzz_${name} ${name}.c)
    # The wrapper lets a fuzzer turn the fast path off.
    target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer -Wl,--wrap=pattern_match,--wrap=pattern_match_around)
  else()
    add_library(fuzz_${name} OBJECT ${name}.c) # so that every build keeps them compiling
  endif()
  target_link_libraries(fuzz_${name} PRIVATE fuzz_support)
endforeach()
foreach(name IN ITEMS manifest query accept)
  target_link_libraries(fuzz_${name} PRIVATE cutline_server)
endforeach()
