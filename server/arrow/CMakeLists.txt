# The module that reads Parquet and Arrow files. It needs two libraries from Apache's pyarrow wheel,
# which ask for no more than Debian 12 has, and no Python.
set(cache_home $ENV{XDG_CACHE_HOME})
if(NOT cache_home)
  set(cache_home $ENV{HOME}/.cache)
endif()
find_path(CUTLINE_ARROW_DIR include/parquet/arrow/reader.h
          HINTS ${CMAKE_PREFIX_PATH} ${cache_home}/cutline/arrow PATH_SUFFIXES pyarrow
          NO_DEFAULT_PATH DOC "The folder of the pyarrow package")
file(GLOB libraries CONFIGURE_DEPENDS ${CUTLINE_ARROW_DIR}/libparquet.so.*
                                      ${CUTLINE_ARROW_DIR}/libarrow.so.*)
if(NOT libraries)
  message(NOTICE "Parquet and Arrow files will be refused. `./dev install arrow` adds them.")
  return()
endif()

add_library(cutline_arrow MODULE decoder.cpp ipc.cpp parquet.cpp)
add_dependencies(cutline cutline_arrow)
target_include_directories(cutline_arrow PRIVATE ${PROJECT_SOURCE_DIR})
target_include_directories(cutline_arrow SYSTEM PRIVATE ${CUTLINE_ARROW_DIR}/include)
target_link_libraries(cutline_arrow PRIVATE ${libraries})
target_link_options(cutline_arrow PRIVATE
                    LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
# As in the executable, but libgcc stays shared, since Arrow's exceptions unwind into the module.
if(has_static_runtime AND NOT CUTLINE_SANITIZE)
  target_link_options(cutline_arrow PRIVATE -static-libstdc++ LINKER:--gc-sections LINKER:-z,defs)
endif()

# The libraries lie beside the module. A wheel has none, and uses those of an installed pyarrow.
if(SKBUILD)
  set(run_path $ORIGIN/../pyarrow)
else()
  set(run_path $ORIGIN)
  file(GLOB licences ${CUTLINE_ARROW_DIR}-*.dist-info/licenses/*)
  install(FILES ${licences} DESTINATION ${CMAKE_INSTALL_DOCDIR}/apache-arrow)
  install(FILES ${libraries} DESTINATION ${module_folder})
endif()
set_target_properties(cutline_arrow PROPERTIES
                      OUTPUT_NAME cutline-arrow PREFIX "" CXX_VISIBILITY_PRESET hidden
                      LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}
                      INSTALL_RPATH ${run_path} BUILD_WITH_INSTALL_RPATH ON)
foreach(library IN LISTS libraries)
  cmake_path(GET library FILENAME name)
  file(CREATE_LINK ${library} ${PROJECT_BINARY_DIR}/${name} SYMBOLIC)
endforeach()

install(TARGETS cutline_arrow DESTINATION ${module_folder})
# This drops the folder that some toolchains add.
install(CODE "cmake_path(APPEND CMAKE_INSTALL_PREFIX [[${module_folder}]] OUTPUT_VARIABLE folder)
              file(RPATH_SET FILE \"\$ENV{DESTDIR}\${folder}/cutline-arrow.so\"
                   NEW_RPATH [[${run_path}]])")
