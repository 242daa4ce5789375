add_test_suite(input_tests cutline_api PkgConfig::zlib)
# Examples give only the fields that matter to them.
target_compile_options(input_tests PRIVATE -Wno-missing-field-initializers)
