pkg_check_modules(libxml REQUIRED IMPORTED_TARGET libxml-2.0)

add_test_suite(output_tests cutline_api PkgConfig::libxml m)
