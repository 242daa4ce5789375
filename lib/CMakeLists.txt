add_library(cutline_objects OBJECT)
target_sources_below(cutline_objects ${CMAKE_CURRENT_SOURCE_DIR}/src src)
# Each instruction set completes this header before including it, so it cannot stand alone.
set_source_files_properties(src/sort/network.h PROPERTIES SKIP_LINTING ON)
set_target_properties(cutline_objects PROPERTIES C_VISIBILITY_PRESET hidden)
target_compile_definitions(cutline_objects PRIVATE CUTLINE_VERSION="${PROJECT_VERSION}")
# Vectors pass only between static functions, so their calling convention is no concern.
target_compile_options(cutline_objects PRIVATE -Wno-psabi)
# The sorting network is several times slower unless its loops are unrolled.
target_compile_options(cutline_objects PRIVATE $<$<NOT:$<CONFIG:Debug>>:-O3>)
target_include_directories(cutline_objects PRIVATE include)
set(objects $<TARGET_OBJECTS:cutline_objects>)

# Hidden names can still clash with a program's own in a static link. So the archive that we
# install holds one object, in which they have been made local.
add_custom_command(
  OUTPUT cutline.o
  COMMAND ${CMAKE_C_COMPILER} -r -nostdlib -o cutline.o ${objects}
  COMMAND ${CMAKE_OBJCOPY} --localize-hidden cutline.o
  DEPENDS cutline_objects ${objects}
  COMMAND_EXPAND_LISTS VERBATIM)

add_library(cutline_shared SHARED ${objects})
add_library(cutline_archive STATIC cutline.o)
add_library(cutline_static STATIC ${objects}) # for this tree, whose tests reach the internals

foreach(library cutline_shared cutline_archive cutline_static)
  target_sources(${library} INTERFACE FILE_SET HEADERS BASE_DIRS include
                                      FILES include/cutline/cutline.h include/cutline/rates.h)
  target_link_libraries(${library} PUBLIC m)
endforeach()
set_target_properties(cutline_archive PROPERTIES OUTPUT_NAME cutline EXPORT_NAME static
                                                 LINKER_LANGUAGE C)
# Callers allocate our structs, so each minor release has a name of its own.
set_target_properties(cutline_shared PROPERTIES OUTPUT_NAME cutline EXPORT_NAME cutline
                      VERSION ${PROJECT_VERSION}
                      SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
