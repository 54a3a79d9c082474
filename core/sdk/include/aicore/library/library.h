// The high-level functions that kernels call.
#pragma once

#include "aicore/library/arithmetic.h"
#include "aicore/library/generators.h"
#include "aicore/library/norms.h"
#include "aicore/library/reductions.h"
#include "aicore/library/shaping.h"
#include "aicore/library/shared_scales.h"
#include "aicore/library/softmax.h"
#include "aicore/library/sorting.h"
