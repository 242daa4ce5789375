file(GLOB support CONFIGURE_DEPENDS support/*.c)

add_test_suite(lib_tests cutline_static)
target_sources(lib_tests PRIVATE ${support})
target_compile_definitions(lib_tests PRIVATE ANSWERS="${CMAKE_CURRENT_SOURCE_DIR}/answers")
target_include_directories(lib_tests PRIVATE ${PROJECT_SOURCE_DIR}/lib/src)
