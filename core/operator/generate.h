// Makes a project that runs from an operator's prototype.
#pragma once

#include <map>

#include "operator/prototype.h"

namespace aicore::op {

/// A kernel.json with a parameter for each input's shape and type, and for each attribute.
std::string manifestFor(const Prototype &prototype);

/// The files by path, for the operator named `type` in msopgen's JSON, or for its only one if `type` is empty.
std::map<std::string, std::string> generateProject(const std::string &file, std::string_view json,
                                                   const std::string &type, Language language);

} // namespace aicore::op
