pkg_check_modules(curl REQUIRED IMPORTED_TARGET libcurl)

add_library(http_harness STATIC harness/http.c harness/process.c)
target_compile_definitions(http_harness PUBLIC _GNU_SOURCE
                                        PRIVATE BUILT_EXECUTABLE="$<TARGET_FILE:cutline>")
target_include_directories(http_harness PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(http_harness PUBLIC PkgConfig::curl PkgConfig::criterion PkgConfig::zlib
                                          jansson m)
add_dependencies(http_harness cutline)

add_test_suite(http_tests http_harness cutline_server)
target_compile_definitions(http_tests PRIVATE SOURCE_FOLDER="${PROJECT_SOURCE_DIR}")
