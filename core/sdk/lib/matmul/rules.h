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
void requireCubeOnly(const abi::Site &site, bool isOfVectorCore, abi::Outcome outcome = abi::Outcome::Stop);
/// Holds a call to the chip's list, and to the kinds of code that may make it.
void admit(const abi::Site &site);
/// For a call that `field` of the MatmulConfig can leave out.
void requireKept(const abi::Site &site, bool isKept, const char *field);
void forbidDualMaster(const abi::Site &site, const Definition &definition);

/// Whether the chip's cube and vector units are in one core.
bool sharesCore();
bool lacksFixpipe();
/// That of the 950, with MX products and a path from L0C to UB.
bool hasNewerCube();
bool isPlain();
bool isAntiQuantised(const Definition &definition);
bool needsScale(const Definition &definition);
int64_t matrixBytes(const Kind &kind, int64_t side, int64_t k);

// In definition_rules.cpp: the template arguments.
void checkDefinition(const abi::Site &site, const Definition &definition);
void checkKernelType(const abi::Site &site, const Definition &definition);
void checkRegistration(const abi::Site &site, const Definition &definition, Link &link);

// In tiling_rules.cpp.
/// Of the packs that the tiling asks for.
int64_t bytesInL1(const Definition &definition, const TCubeTiling &tiling);
void checkTilingInGm(const abi::Site &site, const Definition &definition);
/// Once, for what the host has chosen.
void checkGivenTiling(const abi::Site &site, const Definition &definition, const TCubeTiling &tiling, bool isClient);
/// For each product, with the share that it has then.
void checkTiling(const abi::Site &site, const Definition &definition, const TCubeTiling &tiling);

void checkQuantisation(const abi::Site &site, const Definition &definition, const TCubeTiling &tiling, bool isByColumn);

struct Iteration {
  bool isSync = true, accumulates = false;
  const abi::Tensor *ownL0C = nullptr;
};

void checkFactor(const abi::Site &site, const Kind &kind, bool isB, const abi::Tensor &data, bool isTransposed);
void checkScales(const abi::Site &site, const Kind &kind, bool isB, const abi::Tensor &data, bool isTransposed);
void checkScalarMatrix(const abi::Site &site, const Definition &definition, bool isB);
void checkBias(const abi::Site &site, const Definition &definition, const abi::Tensor &data);
void checkJob(const Definition &definition, const Job &job, const abi::Tensor &localWorkspace);
void checkStatedSize(const abi::Site &site, const abi::Tensor &tensor, int64_t elements);
/// Goes after the product, so that an access beyond the memory itself is reported instead. `c` may be null.
void checkStatedSizes(const Definition &definition, const Job &job, const abi::Tensor *c);
void checkDestination(const Definition &definition, const Job &job, const Client::Destination &c);
void checkTileCall(const abi::Site &site, const Definition &definition);
void checkTileDestination(const Job &job, const Definition &definition, const Client::Destination &first,
                          const Client::Destination *second, bool isClient);
void checkIterate(const abi::Site &site, const Definition &definition, const Job &job, Iteration iteration);
void checkIterateAll(const abi::Site &site, const Definition &definition, const Client::Destination &c, bool isSync,
                     bool isFake);
void checkBatch(const Definition &definition, const Job &job, const Client::Destination &c, bool isSync, bool hasScale);
void checkBatchShape(const Definition &definition, const Job &job, const TCubeTiling &tiling,
                     const Client::Batch &batch, bool isClient);
void checkBatchInUb(const Definition &definition, const Job &job);

} // namespace aicore::sdk::matmul
