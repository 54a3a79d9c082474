// Copies between GM and the memories of a vector core.
#pragma once

#include "job.h"

namespace aicore::sdk::matmul {

void copyFromUb(const abi::Site &site, const Stored &dst, const Stored &src, int64_t rows, int64_t columns);
void copyToUb(const abi::Site &site, const Stored &dst, const Stored &src, int64_t rows, int64_t columns, bool isSync);

} // namespace aicore::sdk::matmul
