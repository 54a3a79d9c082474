#pragma once

#include "aicore/simt/library.h"
#include "kernel_operator.h"

using namespace aicore::simt;
