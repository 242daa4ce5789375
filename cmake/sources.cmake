# Gives a target every source and header below a folder, but for a program's main.c and the Arrow
# module. Headers are included by their path from `base`, and the target all_verify_header_sets
# compiles each alone.
function(target_sources_below target folder base)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.c ${folder}/*.cpp)
  file(GLOB_RECURSE headers CONFIGURE_DEPENDS ${folder}/*.h)
  list(FILTER sources EXCLUDE REGEX "/main\\.c$|/server/arrow/[^/]+$")
  target_sources(${target} PRIVATE ${sources}
                           PRIVATE FILE_SET internal TYPE HEADERS BASE_DIRS ${base}
                                   FILES ${headers})
  set_source_files_properties(${headers} PROPERTIES LANGUAGE C)
  foreach(header IN LISTS headers)
    # A header with no guard is a list or a template, which its includer completes.
    file(STRINGS ${header} guard REGEX "^#pragma once")
    if(NOT guard)
      set_source_files_properties(${header} PROPERTIES SKIP_LINTING ON)
    endif()
  endforeach()
  set_target_properties(${target} PROPERTIES VERIFY_PRIVATE_HEADER_SETS ON)
endfunction()
