// What to change to make a launch faster. Each adviser tries changes on the launch's listing, and keeps what gains.
#pragma once

#include "observers/advice/what_if.h"

namespace aicore::advice {

/// The largest gain first.
std::vector<Advice> adviseOn(WhatIf launch);

} // namespace aicore::advice
