# Which compilers may build cutline, and the warnings and code generation that all of it shares.
include(CheckCompilerFlag)

function(require_compiler language)
  set(least_GNU 16)
  set(least_Clang 22)
  set(kind ${CMAKE_${language}_COMPILER_ID})
  set(version ${CMAKE_${language}_COMPILER_VERSION})
  if(NOT DEFINED least_${kind} OR version VERSION_LESS least_${kind})
    # The leading space keeps CMake from folding the line.
    message(FATAL_ERROR " cutline needs GCC 16 or Clang 22, or later, but "
                        "${CMAKE_${language}_COMPILER} is ${kind} ${version}; see docs/install.md.")
  endif()
endfunction()

function(add_supported_options)
  foreach(flag IN LISTS ARGN)
    string(MAKE_C_IDENTIFIER "supports${flag}" supported)
    check_compiler_flag(C "${flag} -Werror" ${supported}) # Clang only warns of a foreign one
    if(${supported})
      add_compile_options(${flag})
    endif()
  endforeach()
endfunction()

require_compiler(C)
if(CUTLINE_SERVICE)
  enable_language(CXX)
  require_compiler(CXX)
endif()
set(CMAKE_C_STANDARD 23)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_COMPILE_WARNING_AS_ERROR ${CUTLINE_WERROR})

# Fused multiply-adds would make the last digit depend on the processor.
add_compile_options(-ffp-contract=off -fno-math-errno)
add_compile_options(-Wall -Wextra -Wshadow -Wimplicit-fallthrough)
add_supported_options(-Wduplicated-cond -Wflex-array-member-not-at-end -Wtrampolines)
# Only `[]` is then of open length, so bounds checks cover a struct's last array too.
add_compile_options(-fstrict-flex-arrays=3)
# Since version 15, GCC would otherwise clear only the first member of a union given `{0}`.
add_supported_options(-fzero-init-padding-bits=unions)

if(CUTLINE_SANITIZE)
  add_compile_options(-fsanitize=${CUTLINE_SANITIZE} -fno-sanitize-recover=all
                      -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${CUTLINE_SANITIZE})
endif()
