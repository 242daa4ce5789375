# cutline.h is for programs in older standards than ours, so these are built in the oldest.
add_executable(documented_calls documented_calls.c)
add_executable(cxx_caller cxx_caller.cpp)
add_executable(threshold_example ${PROJECT_SOURCE_DIR}/examples/threshold/threshold.c)

foreach(program documented_calls cxx_caller threshold_example)
  set_target_properties(${program} PROPERTIES C_STANDARD 11 CXX_STANDARD 17 CXX_EXTENSIONS OFF)
  target_compile_options(${program} PRIVATE -pedantic-errors)
  target_link_libraries(${program} PRIVATE cutline_shared)
  add_test(NAME ${program} COMMAND ${program})
endforeach()
