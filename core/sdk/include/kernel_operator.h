#pragma once

// Programs count on the real header to bring these in.
#include <algorithm>
#include <cassert>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <iostream>
#include <limits>
#include <string>
#include <type_traits>
#include <vector>

#include "aicore/ascendc/copy.h"
#include "aicore/ascendc/cpu_debug.h"
#include "aicore/ascendc/debug.h"
#include "aicore/ascendc/elementwise.h"
#include "aicore/ascendc/queue.h"
