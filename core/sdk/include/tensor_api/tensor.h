#pragma once

#include "aicore/tensor_api/atoms.h"
