cmake_minimum_required(VERSION 4.4)
project(threshold C)

find_package(cutline 0.1 REQUIRED)

add_executable(threshold threshold.c)
target_link_libraries(threshold PRIVATE cutline::cutline)

add_executable(threshold_static threshold.c)
target_link_libraries(threshold_static PRIVATE cutline::static)
