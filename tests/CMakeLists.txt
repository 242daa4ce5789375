pkg_check_modules(criterion REQUIRED IMPORTED_TARGET criterion)
pkg_check_modules(zlib REQUIRED IMPORTED_TARGET zlib) # a second opinion on gzip and CRCs
if(CUTLINE_SANITIZE MATCHES thread)
  set(test_runner plain_runner)
else()
  set(test_runner PkgConfig::criterion)
endif()

# One Criterion executable from every C file in the calling folder.
function(add_test_suite name)
  file(GLOB sources CONFIGURE_DEPENDS *.c)
  add_executable(${name} ${sources})
  target_link_libraries(${name} PRIVATE ${test_runner} Threads::Threads ${ARGN})
  add_test(NAME ${name} COMMAND ${name})
  # Criterion lets a leak pass unless the sanitizer aborts.
  set_tests_properties(${name} PROPERTIES ENVIRONMENT ASAN_OPTIONS=abort_on_error=1)
endfunction()

file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(suite IN LISTS suites)
  cmake_path(GET suite PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
