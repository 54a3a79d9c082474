cmake_minimum_required(VERSION 3.25)
project(scale LANGUAGES CXX)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)

find_package(aicore 0.1 REQUIRED)
find_package(doctest REQUIRED)

aicore_add_project(scale kernel)

add_executable(scale_test scale_test.cpp)
target_link_libraries(scale_test PRIVATE doctest::doctest)
aicore_link_projects(scale_test scale)

enable_testing()
add_test(NAME scale COMMAND scale_test)
