#pragma once

#include "project/manifest.h"

namespace aicore {

/// The first source and the reference, and a main that launches the manifest's kernel. Its lines are labelled with
/// the manifest's, so that a compile error points at the field that caused it.
std::string harnessSource(const Manifest &manifest);

} // namespace aicore
