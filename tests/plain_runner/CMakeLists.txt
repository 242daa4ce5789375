add_library(plain_runner OBJECT runner.c)
target_compile_definitions(plain_runner PRIVATE _GNU_SOURCE)
target_include_directories(plain_runner PUBLIC .)
