pkg_check_modules(server_libraries REQUIRED IMPORTED_TARGET gnutls libmicrohttpd sqlite3)

add_library(cutline_server STATIC)
target_sources_below(cutline_server ${CMAKE_CURRENT_SOURCE_DIR} ${PROJECT_SOURCE_DIR})
target_link_libraries(cutline_server PUBLIC cutline_api PkgConfig::server_libraries
                                            Threads::Threads)

add_executable(cutline main.c)
target_link_libraries(cutline PRIVATE cutline_server)

# The compiler's C++ runtime may be newer than the system's, so the executable carries the few
# functions that it needs. Some distributions package the static runtime apart.
include(CheckLinkerFlag)
check_linker_flag(CXX -static-libstdc++ has_static_runtime)
function(carry_cxx_runtime target)
  if(has_static_runtime AND NOT CUTLINE_SANITIZE)
    target_link_options(${target} PRIVATE -static-libstdc++ -static-libgcc LINKER:--gc-sections)
  endif()
endfunction()
carry_cxx_runtime(cutline)

if(SKBUILD)
  set(module_folder cutline) # the Python package
else()
  set(module_folder ${CMAKE_INSTALL_LIBDIR}/cutline)
endif()
cmake_path(RELATIVE_PATH CMAKE_INSTALL_FULL_LIBDIR BASE_DIRECTORY ${CMAKE_INSTALL_FULL_BINDIR}
           OUTPUT_VARIABLE libraries_from_programs)
set_source_files_properties(resources/arrow_module.c PROPERTIES COMPILE_DEFINITIONS
                            CUTLINE_MODULE_FOLDER="${libraries_from_programs}/cutline")
add_subdirectory(arrow)
