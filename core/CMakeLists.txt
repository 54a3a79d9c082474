add_library(aicore_sdk INTERFACE)
target_include_directories(aicore_sdk INTERFACE $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/sdk/include>)
# A fused multiply-add would round differently on different hosts.
target_compile_options(aicore_sdk INTERFACE -ffp-contract=off)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp)
list(FILTER sources EXCLUDE REGEX "^runtime/native/tool.cpp$")
if(EMSCRIPTEN)
  # The SDK's runtime belongs to the program there, which is a module of its own.
  list(FILTER sources EXCLUDE REGEX "^(runtime/native|sdk)/")
  # Every visitor downloads the model, so what runs once for a project or a launch is compiled for size.
  file(GLOB cold_sources RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}
    frontend/*/*.cpp base/json/*.cpp base/report/*.cpp base/text/*.cpp runtime/*operator*.cpp runtime/script_run.cpp
    runtime/*reference.cpp runtime/harness.cpp runtime/session.cpp runtime/mismatch.cpp runtime/reruns.cpp
    runtime/survey_run.cpp runtime/workspaces.cpp runtime/source_names.cpp observers/checks/race_message.cpp
    observers/inspect/*.cpp observers/timing/summary.cpp model/chip/chips.cpp units/vector/dump.cpp
    units/tik/*_methods.cpp units/tik/recorder.cpp units/tik/scopes.cpp units/tik/script_call.cpp units/tik/views.cpp
    runtime/tiling_key.cpp runtime/unset_fields.cpp runtime/abi_host.cpp runtime/abi_harness.cpp runtime/abi_tik.cpp
    runtime/host_memory.cpp observers/checks/stream_race.cpp observers/checks/overflow_trace.cpp
    units/sync/meetings.cpp units/sync/pool.cpp units/sync/pipe.cpp model/operation/operation.cpp
    model/machine/call.cpp model/chip/chip.cpp runtime/abi_library.cpp runtime/abi_service.cpp units/tik/method.cpp
    observers/checks/flags.cpp units/vector/state.cpp units/vector/type_pairs.cpp
    units/cube/broadcast.cpp observers/timing/trace.cpp observers/checks/findings.cpp observers/checks/checks.cpp
    observers/checks/state_leak.cpp observers/checks/approximation.cpp units/sync/software_sync.cpp units/reg/complex.cpp
    units/vector/complex_lanes.cpp base/numeric/complex.cpp)
  # What runs over all of a program at each edit comes with the compiler, and is compiled for speed.
  list(FILTER cold_sources EXCLUDE REGEX "^frontend/ir/")
  list(REMOVE_ITEM cold_sources frontend/project/layout.cpp frontend/project/tensor_data.cpp)
  list(REMOVE_ITEM sources ${cold_sources})
  # What runs once for a call, and leaves the lanes to others, is between the two.
  set(warm_sources ${sources})
  list(FILTER warm_sources INCLUDE REGEX "^(runtime|observers/timing|units/(cube|move|sync|tik))/")
  list(FILTER warm_sources EXCLUDE REGEX "/(abi_simt|abi_plain_code|abi_reg|abi_thread_math|scheduler|drain|transfer|replay).cpp")
  list(REMOVE_ITEM sources ${warm_sources})
endif()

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
add_library(aicore_core OBJECT ${sources})
compile_by_folder(aicore_core)
target_include_directories(aicore_core PUBLIC .)
target_link_libraries(aicore_core PUBLIC aicore_sdk aicore_libraries ${CMAKE_DL_LIBS})
target_precompile_headers(aicore_core PRIVATE
  <algorithm> <array> <bit> <cmath> <cstring> <deque> <functional> <limits> <map> <memory> <numeric> <optional> <span>
  <string> <tuple> <unordered_map> <variant> <vector> <set> <utility> <fmt/format.h> model/machine/operand.h)
if(APPLE)
  target_compile_definitions(aicore_core PRIVATE _XOPEN_SOURCE=700 _DARWIN_C_SOURCE)
endif()

if(EMSCRIPTEN)
  # Only the loops over lanes gain enough from -O3 to be worth its size.
  target_compile_options(aicore_core PRIVATE -O2)
  list(FILTER sources INCLUDE REGEX "^(base/numeric|units/vector)/")
  set_source_files_properties(${sources} PROPERTIES COMPILE_OPTIONS -O3)
  foreach(part warm cold)
    add_library(aicore_${part} OBJECT ${${part}_sources})
    compile_by_folder(aicore_${part})
    target_include_directories(aicore_${part} PRIVATE .)
    target_link_libraries(aicore_${part} PRIVATE aicore_sdk aicore_libraries)
    target_precompile_headers(aicore_${part} PRIVATE $<TARGET_PROPERTY:aicore_core,PRECOMPILE_HEADERS>)
  endforeach()
  target_compile_options(aicore_warm PRIVATE -Os)
  target_compile_options(aicore_cold PRIVATE -Oz)
  # For modules that take only what they call.
  add_library(aicore_archive STATIC
    $<TARGET_OBJECTS:aicore_core> $<TARGET_OBJECTS:aicore_warm> $<TARGET_OBJECTS:aicore_cold>)
  target_include_directories(aicore_archive INTERFACE .)
  target_link_libraries(aicore_archive INTERFACE aicore_sdk aicore_libraries)
else()
  add_executable(aicore-native runtime/native/tool.cpp)
  target_link_libraries(aicore-native PRIVATE aicore_core)
  set_target_properties(aicore-native PROPERTIES ENABLE_EXPORTS ON RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR})
  add_executable(aicore::native ALIAS aicore-native)
  add_library(aicore::sdk ALIAS aicore_sdk)
  include(cmake/sanitize.cmake)
  include(cmake/add_project.cmake)
  include(cmake/install.cmake)
endif()
