add_test_suite(api_tests cutline_api)

add_executable(describe_options EXCLUDE_FROM_ALL ${PROJECT_SOURCE_DIR}/tools/describe_options.c)
target_link_libraries(describe_options PRIVATE cutline_api)
