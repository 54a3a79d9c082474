function(add_module name)
  add_executable(${name} ${ARGN})
  target_compile_options(${name} PRIVATE -Oz)
  set_target_properties(${name} PROPERTIES SUFFIX .wasm RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR})
  target_link_options(${name} PRIVATE -msimd128 -fwasm-exceptions --no-entry -Wno-version-check -sSTANDALONE_WASM
                      -sSTACK_SIZE=1MB -sINITIAL_MEMORY=16MB -sALLOW_MEMORY_GROWTH -sMAXIMUM_MEMORY=2GB)
  # Keeps the functions' names, by which the next step sorts them before it drops them.
  target_link_options(${name} PRIVATE --profiling-funcs)
endfunction()

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_module(core ${sources})
set_target_properties(core PROPERTIES UNITY_BUILD ON)
target_link_libraries(core PRIVATE aicore_whole)
# The first 8 MiB are left to the program's stack; engine/layout.ts has the whole map.
target_link_options(core PRIVATE -sGLOBAL_BASE=8388608)

add_module(frontend frontend/exports.cpp)
target_link_libraries(frontend PRIVATE aicore_archive)

add_module(generator generator/exports.cpp)
target_link_libraries(generator PRIVATE aicore_archive)
