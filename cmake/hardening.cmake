# The defences that Debian and Fedora build their own packages with.
include(CheckPIESupported)

check_pie_supported()
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
add_link_options(LINKER:-z,relro LINKER:-z,now LINKER:-z,noexecstack)

# Sanitizers make their own checks, which fortified functions would bypass.
if(NOT CUTLINE_SANITIZE)
  add_compile_options(-fstack-protector-strong -Wformat-security)
  # Fortification needs the optimiser. A toolchain or a packager may have chosen a level already.
  if(NOT CMAKE_C_FLAGS MATCHES _FORTIFY_SOURCE)
    set(optimised $<CONFIG:Release,RelWithDebInfo,MinSizeRel>)
    add_compile_options("$<${optimised}:-U_FORTIFY_SOURCE;-D_FORTIFY_SOURCE=3>")
  endif()
  add_supported_options(-fstack-clash-protection -fcf-protection -mbranch-protection=standard)
endif()
