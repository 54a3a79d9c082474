// Paths inside a project, which always use forward slashes.
#pragma once

#include <string>
#include <string_view>

namespace aicore {

/// Resolves "." and "..", and turns backslashes round. A path that leaves its root keeps its leading "..".
std::string normalPath(std::string_view path);
bool staysInside(std::string_view normal);
/// With its trailing slash, or empty.
std::string_view folderOf(std::string_view path);

} // namespace aicore
