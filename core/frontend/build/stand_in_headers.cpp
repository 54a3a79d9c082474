#include "frontend/build/stand_in_headers.h"

#include <array>

#include <fmt/format.h>

#include "base/text/path.h"
#include "base/text/words.h"

namespace aicore {
namespace {

constexpr std::array kLogHeaders{"log/log.h", "log/ops_log.h",    "error/ops_error.h", "err/ops_err.h",
                                 "op_log.h",  "toolchain/slog.h", "securec.h"};
constexpr std::array kLibraryFolders{"lib/", "adv_api/", "highlevel_api/"};
constexpr std::array kBasicHeaders{"basic_api/",      "kernel_operator_", "kernel_basic_intf", "kernel_cube_intf",
                                   "kernel_vec_intf", "kernel_tensor",    "kernel_tpipe",      "kernel_common",
                                   "kernel_log",      "kernel_type",      "kernel_utils",      "kernel_macros",
                                   "kernel_event",    "kernel_struct_",   "utils/std/"};

/// The SDK's header that holds what the vendor's would, or null.
const char *umbrellaOf(std::string_view path) {
  const auto has = [&](std::string_view word) { return path.find(word) != std::string_view::npos; };
  if (path == "kernel_operator.h" || has("hccl") || has("conv")) return nullptr;
  if (hasPrefix(path, kLogHeaders)) return "aicore/operator/log.h";
  if (path.starts_with("exe_graph/runtime/")) return "register/op_def_registry.h";
  if (path == "graph/ge_error_codes.h") return "graph/types.h";
  if (path.ends_with("math_util.h") || path.ends_with("platform_util.h") || path.ends_with("shape_util.h"))
    return "aicore/operator/utilities.h";
  if (path.starts_with("tiling/") && has("_tiling")) return "tiling/tiling_api.h";
  if (path.starts_with("platform/")) return "tiling/platform/platform_ascendc.h";
  if (path.starts_with("tensor_api/")) return "tensor_api/tensor.h";
  if (path.starts_with("simt_api/")) return "simt_api/asc_simt.h";
  if (hasPrefix(path, kLibraryFolders) && has("tiling")) return "tiling/tiling_api.h";
  if (hasPrefix(path, kLibraryFolders)) return has("matmul") ? "lib/matmul_intf.h" : "kernel_operator.h";
  return hasPrefix(path, kBasicHeaders) ? "kernel_operator.h" : nullptr;
}

} // namespace

std::optional<std::string> standInFor(const std::string &header) {
  constexpr std::string_view kLaunch = "aclrtlaunch_";
  if (header.starts_with(kLaunch) && header.ends_with(".h")) {
    const std::string kernel = header.substr(kLaunch.size(), header.size() - kLaunch.size() - 2);
    if (isIdentifier(kernel))
      return fmt::format("#include \"aicore/acl_launch.h\"\naicoreDeclareKernel({});\n", kernel);
  }
  const char *umbrella = umbrellaOf(header);
  return umbrella != nullptr ? std::optional(fmt::format("#include <{}>\n", umbrella)) : std::nullopt;
}

bool isHostLibraryHeader(std::string_view header) {
  constexpr std::array kPrefixes{"torch/",       "torch_npu/", "ATen/",       "c10/",    "pybind11/",
                                 "nanobind/",    "Python.h",   "tensorflow/", "paddle/", "mindspore/",
                                 "ms_extension", "gtest/",     "acl/",        "aclnn",   "opdev/"};
  return hasPrefix(header, kPrefixes);
}

} // namespace aicore
