pkg_check_modules(server_libraries REQUIRED IMPORTED_TARGET gnutls libmicrohttpd sqlite3)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
list(FILTER sources EXCLUDE REGEX "/main\\.c$")

add_library(cutline_server STATIC ${sources})
target_link_libraries(cutline_server PUBLIC cutline_api PkgConfig::server_libraries
                                            Threads::Threads)

add_executable(cutline main.c)
target_link_libraries(cutline PRIVATE cutline_server)

# The page's files: page.css becomes the symbol page_css.
include(${PROJECT_SOURCE_DIR}/cmake/embed.cmake)
file(GLOB web_files CONFIGURE_DEPENDS web/*.html web/*.css web/*.js web/*.svg web/*.csv web/*.txt)
foreach(file IN LISTS web_files)
  get_filename_component(name ${file} NAME)
  string(MAKE_C_IDENTIFIER ${name} symbol)
  embed_file(cutline_server ${symbol} web/${name})
endforeach()
