# The libraries are used as headers only. Each is taken from the system or CMAKE_PREFIX_PATH if it is there, else
# from conda-forge if a conda-family tool is on PATH, else from its release archive. They are linked into one folder,
# so that the WebAssembly build sees none of the host's other headers.
include(FetchContent)

set(AICORE_LIBRARY_HEADERS ${CMAKE_BINARY_DIR}/libraries/include)
file(MAKE_DIRECTORY ${AICORE_LIBRARY_HEADERS})
find_program(AICORE_CONDA NAMES micromamba mamba conda)

# `header` is one that only a recent enough version has.
function(aicore_use_library header package repository tag)
  string(REGEX MATCH "^[^/]+" folder ${header})
  if(EXISTS ${AICORE_LIBRARY_HEADERS}/${header})
    return()
  endif()
  find_path(found ${header} NO_CACHE NO_CMAKE_FIND_ROOT_PATH)
  if(NOT found AND AICORE_CONDA)
    message(STATUS "Installing ${package} from conda-forge")
    set(prefix ${CMAKE_BINARY_DIR}/libraries/${folder})
    execute_process(
      COMMAND ${AICORE_CONDA} create -y -q -p ${prefix} --override-channels -c conda-forge --no-deps ${package}
      COMMAND_ERROR_IS_FATAL ANY)
    set(found ${prefix}/include)
  elseif(NOT found)
    message(STATUS "Downloading ${repository} ${tag}")
    FetchContent_Declare(${folder} URL https://github.com/${repository}/archive/refs/tags/${tag}.tar.gz
                         DOWNLOAD_EXTRACT_TIMESTAMP ON SOURCE_SUBDIR headers-only)
    FetchContent_MakeAvailable(${folder})
    find_path(found ${header} PATHS ${${folder}_SOURCE_DIR} PATH_SUFFIXES include
              REQUIRED NO_CACHE NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH)
  endif()
  file(CREATE_LINK ${found}/${folder} ${AICORE_LIBRARY_HEADERS}/${folder} SYMBOLIC)
endfunction()

aicore_use_library(fmt/base.h fmt=12.2 fmtlib/fmt 12.2.0)
aicore_use_library(nlohmann/json.hpp nlohmann_json=3.12 nlohmann/json v3.12.0)
aicore_use_library(xsimd/arch/xsimd_wasm.hpp xsimd=14.2 xtensor-stack/xsimd 14.2.0)
aicore_use_library(doctest/doctest.h doctest=2.5 doctest/doctest v2.5.2)

add_library(aicore_libraries INTERFACE)
if(EMSCRIPTEN)
  # Locales would be a twentieth of the download.
  target_compile_definitions(aicore_libraries INTERFACE FMT_USE_LOCALE=0)
endif()
target_include_directories(aicore_libraries SYSTEM INTERFACE ${AICORE_LIBRARY_HEADERS})
