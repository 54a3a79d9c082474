// A batch of products, in the four layouts.
#include <vector>

#include "rules.h"
#include "staging.h"

namespace aicore::sdk::matmul {

using abi::Fault;

namespace {

/// The axes of a layout as the tiling has them. `heads` is N x G.
struct Axes {
  int64_t batches, rows, heads, columns;
};

/// Also sets the matrix's pitch.
Spacing arrange(Stored &matrix, LayoutMode layout, Extent extent, Axes axes) {
  if (layout != LayoutMode::BSNGD && layout != LayoutMode::SBNGD) {
    matrix.pitch = matrix.isNz ? alignUp(extent.rows, kFractalRows) : extent.columns;
    return {matrix.elements(extent.rows, extent.columns)};
  }
  const int64_t columns = std::max(extent.columns, axes.columns),
                members = std::max<int64_t>((layout == LayoutMode::SBNGD ? axes.batches : 1) * axes.heads, 1);
  matrix.pitch = members * columns;
  return {std::max(extent.rows, axes.rows) * matrix.pitch, members, columns};
}

/// How many products in a row make one matrix of C, which lacks the axis G of the factors if this is more than one.
int64_t termsOf(const TCubeTiling &t, int64_t count) {
  return t.CLayoutInfoG == 1 ? std::clamp<int64_t>(std::max(t.ALayoutInfoG, t.BLayoutInfoG), 1, count) : 1;
}

} // namespace

void Client::iterateBatch(const abi::Site &site, const Destination &c, const Batch &batch, bool isSync,
                          bool isAwaited) {
  const bool isCubeOnly = !isClient() && !sharesCore();
  // Only the form without counts exists there, and a plain 0 has chosen this overload.
  if (isCubeOnly && batch.ofA == 0 && batchA_ != 0)
    return iterateSetBatch(site, {c.data, static_cast<uint8_t>(batch.ofB), c.isSequential}, batch);
  if (!startsBatch(site, isSync)) return;
  forbid(site, {{isCubeOnly, "batchA and batchB in a cube-only kernel, which takes them from SetBatchNum"}},
         abi::Outcome::Warning);
  multiplyBatch(site, c, batch, isSync, isAwaited);
}

bool Client::startsBatch(const abi::Site &site, bool isSync) {
  if (!starts(site, ITERATE_MODE_BATCH, isSync)) return false;
  forbid(site, {{definition_->fixed.cfg.isNBatch, "isNBatch"}}, abi::Outcome::Warning);
  return true;
}

void Client::multiplyBatch(const abi::Site &site, const Destination &c, const Batch &batch, bool isSync,
                           bool isAwaited) {
  const Definition &d = *definition_;
  const TCubeTiling &t = tiling;
  forbid(site, {{hasTiling_ && !isTilingGiven_, "a null pointer as the tiling"}});
  requireRange(site, "batchLoop", batch.loops, 1);
  requireRange(site, "batchA", batch.ofA, 1);
  requireRange(site, "batchB", batch.ofB, 1);
  const int64_t count = std::max(batch.ofA, batch.ofB), group = termsOf(t, count);
  for (const int64_t unit : {std::min(batch.ofA, batch.ofB), group})
    requireMultiple(site, "the larger batch", count, unit);
  Job first = describe(site);
  checkBatch(d, first, c, isSync, scale_ || isSet(columnScales_));
  const auto spacingOf = [&](matmul::Factor &each, LayoutMode layout, int64_t given, Axes axes) {
    const Spacing dense = arrange(each, layout, each.extent(first.k), axes);
    return given != 0 ? Spacing{given} : dense;
  };
  const Spacing ofA = spacingOf(
                    first.a, d.a.layout, batch.strideA,
                    {t.ALayoutInfoB, t.ALayoutInfoS, int64_t{t.ALayoutInfoN} * t.ALayoutInfoG, t.ALayoutInfoD}),
                ofB = spacingOf(
                    first.b, d.b.layout, batch.strideB,
                    {t.BLayoutInfoB, t.BLayoutInfoS, int64_t{t.BLayoutInfoN} * t.BLayoutInfoG, t.BLayoutInfoD});
  checkBatchShape(d, first, t, batch, isClient());
  Output output = wholeOutput(first, {c.data, c.atomic, false});
  // A sequential write leaves each matrix by itself.
  const Spacing ofC = arrange(
      output, c.isSequential ? LayoutMode::NORMAL : d.c.layout, {first.a.side, alignUp(first.b.side, output.rowUnit)},
      {t.CLayoutInfoB, t.CLayoutInfoS1, int64_t{t.CLayoutInfoN} * t.CLayoutInfoG, t.CLayoutInfoS2});
  cachedSpacing_ = ofC, cachedCount_ = count;
  const bool isSummed = group > 1 || batch.accumulates;
  ticketsPerMatrix_ = isSummed ? first.tiles() * (group + 1) : 1;
  std::vector<Job> terms(group, first);
  uint64_t ticket = 0;
  for (int64_t matrix = 0; matrix < batch.loops * count / group; ++matrix) {
    for (int64_t i = matrix * group; Job &term : terms) {
      term.version = ++version_;
      term.a.data = atElement(first.a.data, ofA.offsetOf(i / (count / batch.ofA)));
      term.b.data = atElement(first.b.data, ofB.offsetOf(i++ / (count / batch.ofB)));
      if (d.fixed.cfg.isBiasBatch) term.bias = atElement(first.bias, matrix * first.b.side);
    }
    output.data = atElement(c.data, ofC.offsetOf(matrix));
    ticket = isSummed ? sumProducts(terms, output, batch.accumulates) : multiplyAll(terms.front(), output);
    if (matrix == 0) firstCachedTicket_ = ticket;
  }
  checkStatedSizes(d, first, &c.data);
  cachedMatrices_ = batch.loops * count / group, hasSyncBatch_ = isSync;
  finish(site, ticket, isSync, isAwaited ? Awaited::Batch : Awaited::Nothing);
}

void Client::iterateSetBatch(const abi::Site &site, const Destination &c, Batch batch) {
  if (batchA_ == 0 && works(site))
    fail(site, Fault::ParameterRange, "this form of IterateBatch does not know the size of the batch",
         "Call SetBatchNum first.");
  batch.ofA = batchA_, batch.ofB = batchB_;
  if (startsBatch(site, true)) multiplyBatch(site, c, batch, true, false);
}

void Client::iterateBatchesAhead(const abi::Site &site, const Batch &batch, bool isSequential, bool isSync,
                                 bool isAwaited) {
  admit(site);
  if (!definition_->fixed.cfg.isNBatch)
    fail(site, Fault::ParameterRange, "IterateNBatch needs a MatmulConfig whose isNBatch is true");
  if (!starts(site, ITERATE_MODE_N_BATCH, isSync)) return;
  if (!isSet(workspace_))
    fail(site, Fault::ParameterRange, "IterateNBatch needs a workspace", "Call SetWorkspace first.");
  nextCached_ = 0;
  multiplyBatch(site, {workspace_, 0, isSequential}, batch, isSync, isAwaited);
}

abi::Tensor Client::getBatch(const abi::Site &site, std::optional<int64_t> given, const abi::Tensor *local,
                             bool isWronglySync, bool isWronglySequential) {
  forbidDualMaster(site, *definition_);
  if (!works(site)) return workspace_;
  const int64_t count = given.value_or(cachedCount_), matrices = count / termsOf(tiling, std::max<int64_t>(count, 1));
  requireRange(site, "the number of matrices taken", nextCached_ + matrices, 1,
               isSet(workspace_) ? cachedMatrices_ : 0);
  forbid(site, {{isWronglySync, "sync set to true"}});
  forbid(site, {{isWronglySequential, "a reserved parameter that is not left at its default"}}, abi::Outcome::Warning);
  const Job job = describe(site);
  if (local != nullptr) checkBatchInUb(*definition_, job);
  const int64_t first = std::exchange(nextCached_, nextCached_ + matrices);
  const abi::Tensor cached = atElement(workspace_, cachedSpacing_.offsetOf(first));
  waitFor(site, firstCachedTicket_ != 0 ? firstCachedTicket_ + (nextCached_ - 1) * ticketsPerMatrix_ : 0);
  if (local == nullptr) return cached;
  const auto [groupStride, members, memberStride] = cachedSpacing_;
  if (first % members == 0 && matrices % members == 0) {
    copyToUb(site, {*local, false, 0, 1}, {cached, false, 0, 1}, 1, matrices / members * groupStride, true);
    return cached;
  }
  // UB gets only these matrices, which still lie between one another's rows.
  for (int64_t i = 0; i < matrices; ++i) {
    copyToUb(site, {atElement(*local, i * memberStride), false, matrices * memberStride, 1},
             {atElement(workspace_, cachedSpacing_.offsetOf(first + i)), false, members * memberStride, 1}, job.a.side,
             job.b.side, true);
  }
  return cached;
}

} // namespace aicore::sdk::matmul
