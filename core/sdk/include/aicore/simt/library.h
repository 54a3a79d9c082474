// All that threads can call. Its short names would clash with other programs' own, so only a simt_api header, or the
// dialect rewriter in a program with threads, opens the namespace.
#pragma once

#include "aicore/simt/address_spaces.h"
#include "aicore/simt/constants.h"
#include "aicore/simt/float16_math.h"
#include "aicore/simt/integer_math.h"
#include "aicore/simt/memory.h"
#include "aicore/simt/small_floats.h"
