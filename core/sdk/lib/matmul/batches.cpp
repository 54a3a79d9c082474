// A batch of products, in the four layouts.
#include <vector>

#include "rules.h"
#include "staging.h"

namespace aicore::sdk::matmul {

using abi::Fault;

namespace {

/// The elements from one matrix of a batch to the next. A layout that interleaves them also sets the pitch.
int64_t batchStride(Stored &matrix, LayoutMode layout, int64_t rows, int64_t columns, int64_t heads, int64_t batches) {
  if (layout == LayoutMode::BSNGD || layout == LayoutMode::SBNGD) {
    matrix.pitch = (layout == LayoutMode::SBNGD ? batches : 1) * heads * columns;
    return columns;
  }
  matrix.pitch = matrix.isNz ? alignUp(rows, kFractalRows) : columns;
  return matrix.elements(rows, columns);
}

/// How many products in a row make one matrix of C, which lacks the axis G of the factors if this is more than one.
int64_t termsOf(const TCubeTiling &t, int64_t count) {
  return t.CLayoutInfoG == 1 ? std::clamp<int64_t>(std::max(t.ALayoutInfoG, t.BLayoutInfoG), 1, count) : 1;
}

} // namespace

void Client::iterateBatch(const abi::Site &site, const Destination &c, const Batch &batch, bool isSync,
                          bool isAwaited) {
  if (!works(site)) return;
  const Definition &d = *definition_;
  const TCubeTiling &t = tiling;
  requireRange(site, "batchLoop", batch.loops, 1);
  requireRange(site, "batchA", batch.ofA, 1);
  requireRange(site, "batchB", batch.ofB, 1);
  const int64_t count = std::max(batch.ofA, batch.ofB), group = termsOf(t, count);
  for (const int64_t unit : {std::min(batch.ofA, batch.ofB), group})
    requireMultiple(site, "the larger batch", count, unit);
  Job first = describe(site);
  checkBatch(d, first, c, isSync, scale_ || isSet(columnScales_));
  const auto strideOf = [&](matmul::Factor &each, LayoutMode layout, int64_t given, int64_t heads, int64_t batches) {
    const int64_t dense = batchStride(each, layout, each.hasKInRows ? each.side : first.k,
                                      each.hasKInRows ? first.k : each.side, heads, batches);
    return given != 0 ? given : dense;
  };
  const int64_t strideA = strideOf(first.a, d.a.layout, batch.strideA, int64_t{t.ALayoutInfoN} * t.ALayoutInfoG,
                                   t.ALayoutInfoB),
                strideB = strideOf(first.b, d.b.layout, batch.strideB, int64_t{t.BLayoutInfoN} * t.BLayoutInfoG,
                                   t.BLayoutInfoB);
  checkBatchShape(d, first, t, batch, isClient());
  Output output = wholeOutput(first, {c.data, c.atomic, false});
  // In UB, a sequential write leaves each matrix by itself.
  const int64_t strideC =
      batchStride(output, isInUb(c.data) && c.isSequential ? LayoutMode::NORMAL : d.c.layout, first.a.side,
                  alignUp(first.b.side, output.rowUnit), int64_t{t.CLayoutInfoN} * t.CLayoutInfoG, t.CLayoutInfoB);
  const bool isSummed = group > 1 || batch.accumulates;
  ticketsPerMatrix_ = isSummed ? first.tiles() * (group + 1) : 1;
  std::vector<Job> terms(group, first);
  uint64_t ticket = 0;
  for (int64_t matrix = 0; matrix < batch.loops * count / group; ++matrix) {
    for (int64_t i = matrix * group; Job &term : terms) {
      term.version = ++version_;
      term.a.data = atElement(first.a.data, i / (count / batch.ofA) * strideA);
      term.b.data = atElement(first.b.data, i++ / (count / batch.ofB) * strideB);
      if (d.fixed.cfg.isBiasBatch) term.bias = atElement(first.bias, matrix * first.b.side);
    }
    output.data = atElement(c.data, matrix * strideC);
    ticket = isSummed ? sumProducts(terms, output, batch.accumulates) : multiplyAll(terms.front(), output);
    if (matrix == 0) firstCachedTicket_ = ticket;
  }
  cachedMatrices_ = batch.loops * count / group;
  finish(site, ticket, isSync, isAwaited);
}

void Client::iterateSetBatch(const abi::Site &site, const Destination &c, Batch batch) {
  if (batchA_ == 0 && works(site))
    fail(site, Fault::ParameterRange, "this form of IterateBatch does not know the size of the batch",
         "Call SetBatchNum first.");
  batch.ofA = batchA_, batch.ofB = batchB_;
  iterateBatch(site, c, batch, true, false);
}

void Client::iterateBatchesAhead(const abi::Site &site, const Batch &batch, bool isSync, bool isAwaited) {
  if (!definition_->fixed.cfg.isNBatch)
    fail(site, Fault::ParameterRange, "IterateNBatch needs a MatmulConfig whose isNBatch is true");
  if (works(site) && !isSet(workspace))
    fail(site, Fault::ParameterRange, "IterateNBatch needs a workspace", "Call SetWorkspace first.");
  nextCached_ = 0;
  iterateBatch(site, {workspace, 0, false}, batch, isSync, isAwaited);
}

abi::Tensor Client::getBatch(const abi::Site &site, int64_t count, const abi::Tensor *local, bool isWronglySync) {
  if (!works(site)) return workspace;
  const int64_t matrices = count / termsOf(tiling, std::max<int64_t>(count, 1));
  requireRange(site, "the number of matrices taken", nextCached_ + matrices, 1, isSet(workspace) ? cachedMatrices_ : 0);
  forbid(site, {{isWronglySync, "sync set to true"}});
  const Job job = describe(site);
  if (local != nullptr) checkBatchInUb(*definition_, job);
  const int64_t size = outputTo(job, workspace, job.a.side, job.b.side).elements(job.a.side, job.b.side);
  const abi::Tensor cached = atElement(workspace, std::exchange(nextCached_, nextCached_ + matrices) * size);
  finish(site, firstCachedTicket_ != 0 ? firstCachedTicket_ + (nextCached_ - 1) * ticketsPerMatrix_ : 0, true, false);
  if (local != nullptr) copyToUb(site, {*local, false, 0, 1}, {cached, false, 0, 1}, 1, matrices * size, true);
  return cached;
}

} // namespace aicore::sdk::matmul
