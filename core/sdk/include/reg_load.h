// The pages of asc_loadalign_deintlv name this header without its folder.
#pragma once

#include "c_api/reg_compute/reg_load.h"
