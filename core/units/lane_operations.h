// Vector operations whose operands differ in kind or width: casts, comparisons, selection and multiply-add.
#pragma once

#include "units/cast.h"
#include "units/compare.h"
#include "units/compound.h"
