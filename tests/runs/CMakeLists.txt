add_test_suite(runs_tests http_harness cutline_server)
target_compile_definitions(runs_tests PRIVATE FORMAT_1="${CMAKE_CURRENT_SOURCE_DIR}/format-1.db.gz")
