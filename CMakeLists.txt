cmake_minimum_required(VERSION 4.4)
project(cutline VERSION 0.2.0 LANGUAGES C
        DESCRIPTION "Exact classifier metrics and cost-based thresholds")

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

option(CUTLINE_SERVICE "Build the executable, and not the library alone" ON)
option(CUTLINE_TESTS "Build the tests (needs Criterion and libcurl)" OFF)
option(CUTLINE_WERROR "Treat warnings as errors" OFF)
set(CUTLINE_SANITIZE "" CACHE STRING "Sanitizers, such as address,undefined or thread")

set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

include(GNUInstallDirs)
include(cmake/compiler.cmake)
include(cmake/hardening.cmake)
include(cmake/sources.cmake)

add_subdirectory(lib)
if(CUTLINE_SERVICE)
  find_package(PkgConfig REQUIRED)
  find_package(Threads REQUIRED)
  add_subdirectory(api)
  add_subdirectory(server)
endif()
if(CUTLINE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
include(cmake/install.cmake)
