pkg_check_modules(server_libraries REQUIRED IMPORTED_TARGET gnutls libmicrohttpd sqlite3)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
list(FILTER sources EXCLUDE REGEX "/main\\.c$")

add_library(cutline_server STATIC ${sources})
target_link_libraries(cutline_server PUBLIC cutline_api PkgConfig::server_libraries
                                            Threads::Threads)

add_executable(cutline main.c)
target_link_libraries(cutline PRIVATE cutline_server)
