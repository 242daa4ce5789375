pkg_check_modules(api_libraries REQUIRED IMPORTED_TARGET
                  jansson libisal libutf8proc libzstd)
find_package(dragonbox 1.1.3 REQUIRED) # only a header

add_library(cutline_api STATIC)
target_sources_below(cutline_api ${CMAKE_CURRENT_SOURCE_DIR} ${PROJECT_SOURCE_DIR})
target_compile_definitions(cutline_api PUBLIC _GNU_SOURCE)
target_include_directories(cutline_api PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(cutline_api PUBLIC cutline_static PkgConfig::api_libraries
                                  PRIVATE dragonbox::dragonbox)
