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

if(CUTLINE_SERVICE)
  enable_language(CXX)
endif()
set(CMAKE_C_STANDARD 23)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

# Fused multiply-adds would make the last digit depend on the processor.
add_compile_options(-Wall -Wextra -Wshadow -ffp-contract=off -fno-math-errno)
if(CUTLINE_WERROR)
  add_compile_options(-Werror)
endif()
if(CUTLINE_SANITIZE)
  add_compile_options(-fsanitize=${CUTLINE_SANITIZE} -fno-sanitize-recover=all
                      -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${CUTLINE_SANITIZE})
endif()

include(GNUInstallDirs)
include(cmake/hardening.cmake)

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
