add_test_suite(api_tests cutline_api)
