file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(core ${sources})
target_link_libraries(core PRIVATE aicore_core aicore_cold)
target_compile_options(core PRIVATE -Oz)
set_target_properties(core PROPERTIES SUFFIX .wasm RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR})
# The first 8 MiB are left to the program's stack; engine/layout.ts has the whole map.
target_link_options(core PRIVATE
  -msimd128 -fwasm-exceptions --no-entry -Wno-version-check
  -sSTANDALONE_WASM -sGLOBAL_BASE=8388608 -sSTACK_SIZE=1MB
  -sINITIAL_MEMORY=16MB -sALLOW_MEMORY_GROWTH -sMAXIMUM_MEMORY=2GB)
