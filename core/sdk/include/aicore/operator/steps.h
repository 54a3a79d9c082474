// The steps of an operator's run, which its generated harness takes in turn.
#pragma once

#include <cstdio>
#include <cstring>
#include <tuple>

#include "aicore/launch.h"
#include "aicore/operator/abi.h"

namespace aicore::sdk::op {

/// Tells the model what the host's code has registered.
void survey();
/// Validates the arguments, and infers the outputs.
void infer();
/// Runs the tiling function.
abi::OpTiling tile();

/// A parameter that is not a pointer takes the tiling data by value.
template <typename Parameter> Parameter argumentAt(const abi::Site &site, void *address) {
  if constexpr (std::is_pointer_v<Parameter>) {
    return (Parameter)address;
  } else {
    abi::aicore_op_check_tiling(&site, sizeof(Parameter));
    return *static_cast<Parameter *>(address);
  }
}

template <auto kKernel> void launchKernel(const abi::Site &site, const abi::OpTiling &tiling) {
  [&]<typename... Parameters>(void (* /*kernel*/)(Parameters...)) {
    void *addresses[sizeof...(Parameters) + 1];
    abi::aicore_op_bind(&site, addresses, sizeof...(Parameters));
    const auto arguments = [&]<size_t... kIndices>(std::index_sequence<kIndices...>) {
      return std::tuple{argumentAt<std::remove_cvref_t<Parameters>>(site, addresses[kIndices])...};
    }(std::index_sequence_for<Parameters...>());
    launch(site, tiling.blocks, tiling.dynamicUbBytes, [arguments] { std::apply(kKernel, arguments); }, tiling.stream);
    abi::aicore_op_launched(&site);
  }(kKernel);
}

/// Launches what a Python script has recorded. Returns false if the script must run first, or run further: the
/// engine then finds the request among the files that the program wrote, and starts the program again.
inline bool runScript() {
  abi::Site site{};
  abi::TikLaunch bound{};
  for (uint32_t kernel = 0; abi::aicore_script_next(&site, &kernel, &bound);) {
    launch(site, bound.blocks, 0, [&] {
      abi::aicore_kernel_enter(&site, bound.type);
      while (!abi::aicore_tik_run(&site, kernel)) abi::aicore_pause();
    });
  }
  const char *request = abi::aicore_script_request();
  if (request == nullptr) return true;
#ifdef __wasm__
  std::FILE *file = std::fopen("aicore-script-request.json", "w");
  std::fputs(request, file);
  std::fclose(file);
  return false;
#else
  abi::aicore_unsupported(Caller({}, "kernel.json", 1)("tik"), "a Python script in a native build");
#endif
}

} // namespace aicore::sdk::op
