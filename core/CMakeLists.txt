add_library(aicore_sdk INTERFACE)
target_include_directories(aicore_sdk INTERFACE $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/sdk/include>)
# A fused multiply-add would round differently on different hosts.
target_compile_options(aicore_sdk INTERFACE -ffp-contract=off)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp)
list(FILTER sources EXCLUDE REGEX "^runtime/native/tool.cpp$")

# Most of a small file's time goes on the templates that its neighbours instantiate too, so a folder is compiled as one.
function(compile_by_folder target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  get_target_property(files ${target} SOURCES)
  list(FILTER files EXCLUDE REGEX "^(base/numeric|base/text|units/vector|runtime/native|sdk)/")
  foreach(file ${files})
    cmake_path(GET file PARENT_PATH folder)
    string(MAKE_C_IDENTIFIER ${folder} group)
    set_source_files_properties(${file} PROPERTIES UNITY_GROUP ${group})
  endforeach()
endfunction()

# An object library, so that the ABI is linked even where only a loaded module calls it.
function(add_model_library target)
  add_library(${target} OBJECT ${ARGN})
  compile_by_folder(${target})
  target_include_directories(${target} PUBLIC .)
  target_link_libraries(${target} PUBLIC aicore_sdk aicore_libraries ${CMAKE_DL_LIBS})
  target_precompile_headers(${target} PRIVATE
    <algorithm> <array> <bit> <cmath> <cstring> <deque> <functional> <limits> <map> <memory> <numeric> <optional> <span>
    <string> <tuple> <unordered_map> <variant> <vector> <set> <utility> <fmt/format.h> model/machine/operand.h)
endfunction()

if(EMSCRIPTEN)
  include(cmake/webassembly.cmake)
  return()
endif()

add_model_library(aicore_core ${sources})
if(APPLE)
  target_compile_definitions(aicore_core PRIVATE _XOPEN_SOURCE=700 _DARWIN_C_SOURCE)
endif()
add_executable(aicore-native runtime/native/tool.cpp)
target_link_libraries(aicore-native PRIVATE aicore_core)
set_target_properties(aicore-native PROPERTIES ENABLE_EXPORTS ON RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR})
add_executable(aicore::native ALIAS aicore-native)
add_library(aicore::sdk ALIAS aicore_sdk)
include(cmake/sanitize.cmake)
include(cmake/add_project.cmake)
include(cmake/install.cmake)
