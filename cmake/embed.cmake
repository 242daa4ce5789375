# embed_file(TARGET SYMBOL FILE) compiles FILE into TARGET, and again whenever it changes, as
#
#     const char SYMBOL[];          its bytes, then a terminator
#     const size_t SYMBOL_length;   without the terminator
#
# The build runs this same file as a script to write the C source.

if(CMAKE_SCRIPT_MODE_FILE)
  file(READ "${input}" hex HEX)
  string(REPEAT "." 32 line)
  string(REGEX REPLACE "(${line})" "\\1\n" hex "${hex}")
  string(REGEX REPLACE "([0-9a-f][0-9a-f])" "'\\\\x\\1'," characters "${hex}")
  file(WRITE "${output}"
       "#include <stddef.h>\n"
       "const char ${symbol}[] = {\n${characters}0};\n"
       "const size_t ${symbol}_length = sizeof ${symbol} - 1;\n")
  return()
endif()

function(embed_file target symbol file)
  get_filename_component(input "${file}" ABSOLUTE)
  set(output "${CMAKE_CURRENT_BINARY_DIR}/embedded/${symbol}.c")
  add_custom_command(
    OUTPUT "${output}"
    COMMAND "${CMAKE_COMMAND}" "-Dinput=${input}" "-Doutput=${output}" "-Dsymbol=${symbol}"
            -P "${CMAKE_CURRENT_FUNCTION_LIST_FILE}"
    DEPENDS "${input}" "${CMAKE_CURRENT_FUNCTION_LIST_FILE}"
    COMMENT "Embedding ${file}"
    VERBATIM)
  target_sources(${target} PRIVATE "${output}")
endfunction()
