// The basic API of the vector core.
#pragma once

#include "aicore/ascendc/copy.h"
#include "aicore/ascendc/cpu_debug.h"
#include "aicore/ascendc/debug.h"
#include "aicore/ascendc/elementwise.h"
#include "aicore/ascendc/modes.h"
#include "aicore/ascendc/queue.h"
