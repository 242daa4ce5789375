add_library(bench_shim MODULE shim.c)
target_link_libraries(bench_shim PRIVATE cutline_server)
set_target_properties(bench_shim PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
