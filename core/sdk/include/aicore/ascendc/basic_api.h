// The basic API of the vector core.
#pragma once

#include "aicore/ascendc/cast.h"
#include "aicore/ascendc/compare.h"
#include "aicore/ascendc/compound.h"
#include "aicore/ascendc/copy.h"
#include "aicore/ascendc/cpu_debug.h"
#include "aicore/ascendc/debug.h"
#include "aicore/ascendc/elementwise.h"
#include "aicore/ascendc/layout.h"
#include "aicore/ascendc/older_names.h"
#include "aicore/ascendc/pool.h"
#include "aicore/ascendc/queue.h"
#include "aicore/ascendc/rearrange.h"
#include "aicore/ascendc/reduce.h"
#include "aicore/ascendc/scalar.h"
#include "aicore/ascendc/sort.h"
#include "aicore/ascendc/state.h"
