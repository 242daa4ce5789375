file(GLOB sources CONFIGURE_DEPENDS src/*.c)

add_library(cutline_static STATIC ${sources})
set_target_properties(cutline_static PROPERTIES OUTPUT_NAME cutline C_VISIBILITY_PRESET hidden)
target_compile_definitions(cutline_static PRIVATE CUTLINE_VERSION="${PROJECT_VERSION}")
target_include_directories(cutline_static PUBLIC include)
target_link_libraries(cutline_static PUBLIC m)
