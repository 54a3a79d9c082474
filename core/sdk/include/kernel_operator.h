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

#include "aicore/ascendc/basic_api.h"
#include "aicore/ascendc/cache.h"
#include "aicore/ascendc/cross_core.h"
#include "aicore/ascendc/cube_310p.h"
#include "aicore/ascendc/cube_packed.h"
#include "aicore/intrinsics/intrinsics.h"
#include "aicore/library/library.h"
#include "aicore/matmul/registration.h"
#include "aicore/operator/tiling_data.h"
#include "aicore/operator/tiling_key.h"
#include "aicore/simt/builtins.h"
#include "aicore/super_kernel.h"

#include "aicore/reg/reg.h"
