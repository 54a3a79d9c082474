# Every visitor downloads the model, so each file is compiled for speed only as far as its work needs.

# The SDK's runtime belongs to the program, which is a module of its own.
list(FILTER sources EXCLUDE REGEX "^(runtime/native|sdk)/")

# What runs once for a project or a launch is cold.
file(GLOB cold_sources RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}
  frontend/*/*.cpp base/json/*.cpp base/report/*.cpp base/text/*.cpp runtime/*operator*.cpp runtime/script_run.cpp
  runtime/*reference.cpp runtime/harness.cpp runtime/session.cpp runtime/mismatch.cpp runtime/reruns.cpp
  runtime/survey_run.cpp runtime/workspaces.cpp runtime/source_names.cpp observers/checks/race_message.cpp
  observers/inspect/*.cpp observers/advice/*.cpp observers/timing/summary.cpp model/chip/chips.cpp units/vector/dump.cpp
  units/tik/*_methods.cpp units/tik/recorder.cpp units/tik/scopes.cpp units/tik/script_call.cpp units/tik/views.cpp
  runtime/tiling_key.cpp runtime/unset_fields.cpp runtime/abi_host.cpp runtime/abi_harness.cpp runtime/abi_tik.cpp
  runtime/host_memory.cpp observers/checks/stream_race.cpp observers/checks/overflow_trace.cpp
  units/sync/meetings.cpp units/sync/pool.cpp units/sync/pipe.cpp model/operation/operation.cpp
  model/machine/call.cpp model/chip/chip.cpp runtime/abi_library.cpp runtime/abi_service.cpp units/tik/method.cpp
  observers/checks/flags.cpp units/vector/state.cpp units/vector/type_pairs.cpp
  units/cube/broadcast.cpp observers/timing/trace.cpp observers/checks/findings.cpp observers/checks/checks.cpp
  observers/checks/state_leak.cpp observers/checks/approximation.cpp units/sync/software_sync.cpp units/reg/complex.cpp
  units/vector/complex_lanes.cpp base/numeric/complex.cpp base/numeric/sorting.cpp)
# What runs over all of a program at each edit comes with the compiler.
list(FILTER cold_sources EXCLUDE REGEX "^frontend/ir/")
list(REMOVE_ITEM cold_sources frontend/project/layout.cpp frontend/project/tensor_data.cpp)

set(warm_sources
  units/vector/arrange.cpp units/vector/compound.cpp units/vector/transpose.cpp units/vector/mask.cpp
  units/vector/repeat_overlap.cpp units/vector/sort.cpp units/vector/gather.cpp units/reg/scattered_moves.cpp
  units/reg/unaligned_moves.cpp units/reg/rearrangement.cpp units/simt/special_functions.cpp units/simt/ub_budget.cpp
  units/simt/polling.cpp observers/checks/thread_order.cpp observers/checks/flag_sharing.cpp
  observers/checks/result_race.cpp observers/checks/ub_watch.cpp observers/checks/event_misuse.cpp
  observers/checks/divergent_barrier.cpp observers/checks/thread_map.cpp observers/checks/launch_counter.cpp
  observers/checks/unused_data.cpp)

foreach(file ${sources})
  if(file IN_LIST cold_sources)
    set(level Oz)
  elseif((file MATCHES "^(runtime|observers/timing|units/(cube|move|sync|tik))/" OR file IN_LIST warm_sources) AND NOT file MATCHES
         "/(abi_simt|abi_plain_code|abi_reg|abi_thread_math|scheduler|warps|l2_cache|drain|transfer|replay).cpp")
    # It runs once for a call, and leaves the lanes to others.
    set(level Os)
  else()
    set(level O2)
  endif()
  if(level STREQUAL O2 AND file MATCHES "^(base/numeric|units/vector)/")
    set_source_files_properties(${file} PROPERTIES COMPILE_OPTIONS "-O3;-funroll-loops")
  endif()
  # An exception ends the run, and each run has a fresh heap. So only code that catches, or that the front end's
  # lasting module runs, needs to clean up on the way out.
  file(STRINGS ${file} catches REGEX "catch \\(")
  if(catches OR file MATCHES "^(runtime|frontend/(targets|build|ir|dialect|binary))/")
    set(part ${level}_unwinding)
  else()
    set(part ${level})
  endif()
  list(APPEND parts ${part})
  list(APPEND ${part}_sources ${file})
endforeach()

list(REMOVE_DUPLICATES parts)
foreach(part ${parts})
  add_model_library(aicore_${part} ${${part}_sources})
  string(SUBSTRING ${part} 0 2 level)
  target_compile_options(aicore_${part} PRIVATE -${level} $<$<STREQUAL:${part},${level}>:-fignore-exceptions>)
  # Unrolling pays only in the loops over lanes, which ask for it above.
  target_compile_options(aicore_${part} PRIVATE -fno-unroll-loops)
  list(APPEND objects $<TARGET_OBJECTS:aicore_${part}>)
endforeach()

# The archive is for modules that take only what they call.
add_library(aicore_archive STATIC ${objects})
add_library(aicore_whole INTERFACE)
target_sources(aicore_whole INTERFACE ${objects})
foreach(target aicore_archive aicore_whole)
  target_include_directories(${target} INTERFACE .)
  target_link_libraries(${target} INTERFACE aicore_sdk aicore_libraries)
endforeach()
