add_test_suite(runs_tests http_harness cutline_server)
target_compile_definitions(runs_tests PRIVATE SAMPLES="${CMAKE_CURRENT_SOURCE_DIR}")
