# What `cmake --install` puts where, and the Debian package that CPack makes of it.
include(CMakePackageConfigHelpers)

# Some toolchains add a run path to their own folder, which users of a package do not have. CMake's
# INSTALL_REMOVE_ENVIRONMENT_RPATH leaves it in a file that is to have no run path at all.
function(remove_run_path target folder)
  if(NOT CMAKE_INSTALL_RPATH AND NOT CUTLINE_SANITIZE)
    install(CODE "cmake_path(APPEND CMAKE_INSTALL_PREFIX [[${folder}]] OUTPUT_VARIABLE folder)
                  file(RPATH_REMOVE FILE \"\$ENV{DESTDIR}\${folder}/$<TARGET_FILE_NAME:${target}>\")")
  endif()
endfunction()

if(SKBUILD) # a wheel, which has only what goes into the Python package
  foreach(target cutline cutline_python)
    install(TARGETS ${target} DESTINATION cutline)
    remove_run_path(${target} cutline)
  endforeach()
  return()
endif()

install(TARGETS cutline_shared cutline_archive EXPORT cutline FILE_SET HEADERS
        INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}) # for callers' CMake before 3.23
remove_run_path(cutline_shared ${CMAKE_INSTALL_LIBDIR})

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/cutline)
install(EXPORT cutline NAMESPACE cutline:: FILE cutline-config.cmake DESTINATION ${package_folder})
write_basic_package_version_file(cutline-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/cutline-config-version.cmake DESTINATION ${package_folder})

# Relative paths stay true under `cmake --install --prefix`.
cmake_path(RELATIVE_PATH CMAKE_INSTALL_FULL_INCLUDEDIR BASE_DIRECTORY ${CMAKE_INSTALL_FULL_LIBDIR}
           OUTPUT_VARIABLE includes_from_libraries)
configure_file(cmake/cutline.pc.in cutline.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/cutline.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

if(CUTLINE_SERVICE)
  install(TARGETS cutline)
  remove_run_path(cutline ${CMAKE_INSTALL_BINDIR})
  install(FILES docs/cutline.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
endif()

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The cutline project")
set(CPACK_PACKAGE_DESCRIPTION "An HTTP service, a command line and a C library.")
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON) # also has dpkg run ldconfig
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
include(CPack)
