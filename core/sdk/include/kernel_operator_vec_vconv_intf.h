// The page of SetDeqScale names this header without its folder.
#pragma once

#include "kernel_operator.h"
