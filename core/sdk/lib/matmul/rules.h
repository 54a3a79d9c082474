// What the manual's pages ask of a Matmul's calls, and what the model lacks.
#pragma once

#include "job.h"

namespace aicore::sdk::matmul {

void requireRange(const abi::Site &site, const char *name, int64_t value, int64_t lowest, int64_t highest = INT32_MAX);
void requireMultiple(const abi::Site &site, const char *name, int64_t value, int64_t unit);
void requireCubeOnly(const abi::Site &site, bool isOfVectorCore);

/// Whether the chip's cube and vector units are in one core.
bool sharesCore();

struct Iteration {
  bool isSync = true, accumulates = false, hasOwnL0C = false;
};

void checkDefinition(const abi::Site &site, const Definition &definition);
void checkRegistration(const abi::Site &site, const Definition &definition, Link &link);
void checkCall(const abi::Site &site, const Definition &definition);
void checkTransposedA(const abi::Site &site, const Kind &a);
void checkScalarMatrix(const abi::Site &site, const Kind &kind);
void checkBias(const abi::Site &site, const Definition &definition);
void checkTiling(const abi::Site &site, const Definition &definition, const TCubeTiling &tiling);
void checkSequentialWrite(const abi::Site &site);
void checkIterate(const abi::Site &site, const Definition &definition, const Job &job, Iteration iteration);
void checkIterateAll(const abi::Site &site, const Client::Destination &c, bool isSync);
void checkBatch(const abi::Site &site, const Definition &definition, const Client::Destination &c, bool isSync,
                bool hasScale);

} // namespace aicore::sdk::matmul
