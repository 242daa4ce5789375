pkg_check_modules(api_libraries REQUIRED IMPORTED_TARGET jansson libutf8proc zlib)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c *.cpp)

add_library(cutline_api STATIC ${sources})
target_compile_definitions(cutline_api PUBLIC _GNU_SOURCE)
target_include_directories(cutline_api PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(cutline_api PUBLIC cutline_static PkgConfig::api_libraries)
