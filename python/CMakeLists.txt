# The Python package. The build folder's python/ holds one that can be imported as it is.
find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.SABIModule)

Python_add_library(cutline_python MODULE USE_SABI 3.11 WITH_SOABI)
target_sources_below(cutline_python ${CMAKE_CURRENT_SOURCE_DIR}/native ${PROJECT_SOURCE_DIR})
set_target_properties(cutline_python PROPERTIES
                      OUTPUT_NAME _core C_VISIBILITY_PRESET hidden
                      LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/cutline)
target_compile_definitions(cutline_python PRIVATE PY_SSIZE_T_CLEAN)
target_link_libraries(cutline_python PRIVATE cutline_server)
# Of the server it takes only the threads and memory, and it shows other modules none of its names.
target_link_options(cutline_python PRIVATE LINKER:--as-needed LINKER:--exclude-libs,ALL)
carry_cxx_runtime(cutline_python)

file(GLOB modules CONFIGURE_DEPENDS cutline/*.py cutline/*.pyi cutline/py.typed)
# An installed package has the executable and the module for Parquet beside it too.
file(GLOB arrow_libraries ${PROJECT_BINARY_DIR}/lib*.so.*)
list(APPEND modules ${arrow_libraries} ${PROJECT_BINARY_DIR}/cutline-arrow.so
                    ${PROJECT_BINARY_DIR}/cutline)
file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/cutline)
foreach(module IN LISTS modules)
  cmake_path(GET module FILENAME name)
  file(CREATE_LINK ${module} ${CMAKE_CURRENT_BINARY_DIR}/cutline/${name} SYMBOLIC)
endforeach()
