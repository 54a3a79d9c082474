// What the manual's pages ask of a Matmul, and what the model lacks.
#pragma once

#include "job.h"

namespace aicore::sdk::matmul {

template <typename T> bool isOneOf(T value, std::initializer_list<T> values) {
  return std::ranges::find(values, value) != values.end();
}

struct Rule {
  bool isBroken;
  const char *what;
};

void requireOfChip(const abi::Site &site, std::initializer_list<Rule> rules, abi::Outcome outcome = abi::Outcome::Stop);
/// The model can compute most of these, so the run goes on.
void forbid(const abi::Site &site, std::initializer_list<Rule> rules, abi::Outcome outcome = abi::Outcome::Error);
void refuse(const abi::Site &site, std::initializer_list<Rule> gaps);
void requireRange(const abi::Site &site, const char *name, int64_t value, int64_t lowest, int64_t highest = INT32_MAX);
void requireMultiple(const abi::Site &site, const char *name, int64_t value, int64_t unit);
void requireCubeOnly(const abi::Site &site, bool isOfVectorCore);

/// Whether the chip's cube and vector units are in one core.
bool sharesCore();
bool lacksFixpipe();
/// That of the 950, with MX products and a path from L0C to UB.
bool hasNewerCube();
bool isPlain();
bool isAntiQuantised(const Definition &definition);

// In definition_rules.cpp: the template arguments, and the tiling.
void checkDefinition(const abi::Site &site, const Definition &definition);
void checkRegistration(const abi::Site &site, const Definition &definition, Link &link);
/// Once, for what the host has chosen.
void checkGivenTiling(const abi::Site &site, const Definition &definition, const TCubeTiling &tiling);
/// For each product, with the share that it has then.
void checkTiling(const abi::Site &site, const Definition &definition, const TCubeTiling &tiling);

struct Iteration {
  bool isSync = true, accumulates = false;
  const abi::Tensor *ownL0C = nullptr;
};

/// Whether the MatmulConfig has kept the call.
void checkEnabled(const abi::Site &site, const Definition &definition);
void checkCall(const abi::Site &site, const Definition &definition);
void checkFactor(const abi::Site &site, const Kind &kind, bool isB, const abi::Tensor &data, bool isTransposed);
void checkScales(const abi::Site &site, const Kind &kind, bool isB, const abi::Tensor &data, bool isTransposed);
void checkScalarMatrix(const abi::Site &site, const Definition &definition, bool isB);
void checkBias(const abi::Site &site, const Definition &definition, const abi::Tensor &data);
void checkJob(const Definition &definition, const Job &job, bool hasLocalWorkspace);
void checkDestination(const Definition &definition, const Job &job, const Client::Destination &c);
void checkTileDestination(const abi::Site &site, const Definition &definition, const Client::Destination &first,
                          const Client::Destination *second, bool isClient);
void checkIterate(const abi::Site &site, const Definition &definition, const Job &job, Iteration iteration);
void checkIterateAll(const abi::Site &site, const Definition &definition, const Client::Destination &c, bool isSync,
                     bool isFake);
void checkBatch(const Definition &definition, const Job &job, const Client::Destination &c, bool isSync, bool hasScale);
void checkBatchShape(const Definition &definition, const Job &job, const TCubeTiling &tiling,
                     const Client::Batch &batch, bool isClient);
void checkBatchInUb(const Definition &definition, const Job &job);

} // namespace aicore::sdk::matmul
