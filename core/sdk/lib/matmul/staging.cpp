// Takes a vector core's operands and results through GM.
#include "staging.h"

#include "rules.h"

namespace aicore::sdk::matmul {

using abi::Fault;
using abi::Pipe;
using enum abi::Position;

namespace {

/// Copies a matrix between GM and UB, and no byte more where the rows allow that.
void copyMatrix(const abi::Site &site, const Stored &dst, const Stored &src, int64_t rows, int64_t columns) {
  const int64_t lines = dst.isNz ? ceilDiv(columns, dst.width) : rows,
                length = bytesOf(dst.data, dst.isNz ? rows * dst.width : columns);
  const auto strideOf = [&](const Stored &each) {
    return bytesOf(each.data, each.pitch * (each.isNz ? each.width : 1));
  };
  const auto gapOf = [&](const Stored &each) {
    if (lines == 1) return int64_t{0};
    return isInUb(each.data) ? (strideOf(each) - length) / kBlockBytes : strideOf(each) - length;
  };
  const bool areAligned = strideOf(isInUb(dst.data) ? dst : src) % kBlockBytes == 0;
  if (!areAligned && lines > 1 && dst.pitch != src.pitch) {
    fail(site, Fault::Misaligned, "the rows of the Matmul's matrix in UB do not start on 32-byte blocks",
         "Make N a multiple of 32 bytes, or give C the format ND_ALIGN.");
  }
  constexpr int64_t kMostLines = 4095;
  const abi::Padding padding;
  for (int64_t line = 0; line < (areAligned ? lines : 1); line += kMostLines) {
    const abi::Tensor to = atByte(dst.data, line * strideOf(dst)), from = atByte(src.data, line * strideOf(src));
    const abi::Bursts bursts = areAligned
                                   ? abi::Bursts{std::min(kMostLines, lines - line), length, gapOf(src), gapOf(dst)}
                                   : abi::Bursts{1, (lines - 1) * strideOf(dst) + length, 0, 0};
    abi::aicore_copy_padded(&site, &to, &from, &bursts, &padding);
  }
}

/// A TSCM queue hands over to MTE1, which a vector core does not use otherwise.
void copyFromTscm(const abi::Site &site, const abi::Tensor &dst, abi::Tensor src, int64_t elements) {
  const abi::Bursts bursts{1, ceilDiv(bytesOf(src, elements), kBlockBytes), 0, 0};
  src.position = TSCM;
  order(site, Pipe::MTE1, Pipe::MTE3);
  abi::aicore_copy_bursts(&site, &dst, &src, &bursts);
  order(site, Pipe::MTE3, Pipe::MTE1);
}

void copyToTscm(const abi::Site &site, abi::Tensor dst, const abi::Tensor &src, int64_t elements) {
  const abi::Bursts bursts{1, ceilDiv(bytesOf(src, elements), kBlockBytes), 0, 0};
  dst.position = TSCM;
  order(site, Pipe::MTE1, Pipe::MTE2);
  abi::aicore_copy_bursts(&site, &dst, &src, &bursts);
  for (const Pipe next : {Pipe::MTE1, Pipe::MTE3}) order(site, Pipe::MTE2, next);
}

/// A tile as it waits in GM.
Stored stagedTile(const Job &job, int64_t tile, Output output, const abi::Tensor &data) {
  output.data = data, output.isSequential = true, output.tileStride = 0;
  return output.place(job, tile);
}

} // namespace

void copyToUb(const abi::Site &site, const Stored &dst, const Stored &src, int64_t rows, int64_t columns, bool isSync) {
  order(site, Pipe::V, Pipe::MTE2);
  copyMatrix(site, dst, src, rows, columns);
  // The next request, which may overwrite the source, follows MTE3.
  order(site, Pipe::MTE2, Pipe::MTE3);
  if (isSync) order(site, Pipe::MTE2, Pipe::V);
}

void copyFromUb(const abi::Site &site, const Stored &dst, const Stored &src, int64_t rows, int64_t columns) {
  order(site, Pipe::V, Pipe::MTE3);
  copyMatrix(site, dst, src, rows, columns);
  order(site, Pipe::MTE3, Pipe::V);
}

void Client::stageOperands(Job &job) {
  const auto move = [&](Stored &matrix, Link::Staging purpose, int64_t rows, int64_t columns) {
    if (!isSet(matrix.data) || matrix.data.position == GM) return;
    if (!canStage() && isInUb(matrix.data))
      abi::aicore_unsupported(&job.site, "a Matmul operand in UB, in a cube-only kernel,");
    if (!isClient() && !isInUb(matrix.data)) return;
    const Stored source = matrix;
    matrix.data = stage(job.site, purpose, source.data, matrix.elements(rows, columns));
    if (isInUb(source.data)) copyFromUb(job.site, matrix, source, rows, columns);
    else copyFromTscm(job.site, matrix.data, source.data, matrix.reach(rows, columns));
  };
  const auto stageFactor = [&](matmul::Factor &each, Link::Staging forMatrix, Link::Staging forScales) {
    const auto [rows, columns] = each.extent(job.k);
    // Only a load from GM can lay floats out for the transposing load.
    if (each.needsPanels(hasNewerCube()) && isInL1(each.data.position) && link_ != nullptr && !isClient()) {
      const abi::Tensor source =
          std::exchange(each.data, stage(job.site, forMatrix, each.data, each.elements(rows, columns)));
      abi::aicore_barrier(&job.site, Pipe::All);
      copyFromTscm(job.site, each.data, source, each.reach(rows, columns));
      abi::aicore_barrier(&job.site, Pipe::All);
    }
    move(each, forMatrix, rows, columns);
    const Extent pairs =
        Extent::of(each.scalesHaveKInRows && !each.scales.isNz, each.side, ceilDiv(job.k, kElementsPerScalePair));
    move(each.scales, forScales, pairs.rows, pairs.columns);
  };
  stageFactor(job.a, Link::kForA, Link::kForScalesOfA);
  stageFactor(job.b, Link::kForB, Link::kForScalesOfB);
  if (isAntiQuantised(*definition_)) stageAntiQuantised(job);
  Stored row{job.bias, false, job.b.side, 1};
  move(row, Link::kForBias, 1, job.b.side);
  job.bias = row.data;
}

abi::Tensor Client::stageColumnScales(const abi::Site &site, const abi::Tensor &scales) {
  const int64_t count = scales.bytes / scales.elementBytes;
  const abi::Tensor staged = stage(site, Link::kForQuant, scales, count);
  copyFromTscm(site, staged, scales, count);
  return staged;
}

void Client::fetchTile(const Job &job, int64_t tile, const abi::Tensor &from, const Output &target, bool isSync) const {
  const auto [row, column] = job.tile(tile);
  Stored source = stagedTile(job, tile, target, from);
  int64_t rows = job.a.sideOf(row), columns = job.b.sideOf(column);
  Output placed = target;
  placed.tileStride = 0;
  if (!job.isSplit()) return copyToUb(job.site, placed.place(job, tile), source, rows, columns, isSync);
  // Each vector core keeps a half of the tile, where it lies in a matrix of such halves.
  const bool splitsRows = job.policy == Policy::SplitM;
  int64_t &length = splitsRows ? rows : columns;
  const int64_t half = ceilDiv(length, 2),
                start = half * abi::aicore_core_query(&job.site, abi::CoreQuery::SubBlockIndex);
  if (!splitsRows && source.isNz) requireMultiple(job.site, "baseN", length, 2 * source.width);
  source.data = splitsRows ? source.at(start, 0) : source.at(0, start);
  length = std::min(half, length - start);
  Stored destination = target;
  if (target.isSequential) destination.pitch = target.pitchOf(rows, columns);
  else
    destination.data = target.at(row * job.a.base / (splitsRows ? 2 : 1), column * job.b.base / (splitsRows ? 1 : 2));
  if (length > 0) copyToUb(job.site, destination, source, rows, columns, isSync);
}

uint64_t Client::drainTile(const Job &job, int64_t tile, Output output, bool keepsResult) {
  if (drainsTo(output.data)) return submit({Action::Drain, job, output, tile, false, keepsResult}, 1);
  if (!isInUb(output.data))
    abi::aicore_unsupported(&job.site, "a single tile of a Matmul in TSCM, unless the kernel is cube-only,");
  output.tileStride = 0;
  Output staged = output;
  staged.data = stage(job.site, Link::kForC, output.data, job.a.base * alignUp(job.b.base, output.width));
  staged.isSequential = true;
  if (output.atomic != 0) {
    const auto [row, column] = job.tile(tile);
    copyFromUb(job.site, staged.place(job, tile), output.place(job, tile), job.a.sideOf(row), job.b.sideOf(column));
  }
  waitFor(job.site, submit({Action::Drain, job, staged, tile, false, keepsResult}, 1));
  fetchTile(job, tile, staged.data, output, true);
  return 0;
}

void Client::drainPair(const Job &job, int64_t pair, Output output, bool keepsResult) {
  const auto [row, column] = job.tile(pair);
  const matmul::Factor &doubled = job.goesAlongN ? job.a : job.b;
  const int64_t halves = ceilDiv(doubled.sideOf(job.goesAlongN ? row : column), doubled.base / 2);
  for (int64_t half = 0; half < halves; ++half) {
    output.half = half;
    waitFor(job.site, drainTile(job, pair, output, keepsResult || half + 1 < halves));
    output.data = atElement(output.data, job.a.base * job.b.base / 2);
  }
}

uint64_t Client::multiplyThroughGm(const Job &job, const Output &output) {
  const int64_t rows = job.a.side, columns = job.b.side;
  Output staged = output;
  staged.isSequential = false;
  staged.data = stage(job.site, Link::kForC, output.data, output.elements(rows, columns));
  if (output.atomic != 0 && isInUb(output.data)) copyFromUb(job.site, staged, output, rows, columns);
  else if (output.atomic != 0) copyFromTscm(job.site, staged.data, output.data, output.elements(rows, columns));
  link_->waitFor(job.site, submit({Action::All, job, staged}, 1));
  if (isInUb(output.data)) copyToUb(job.site, output, staged, rows, columns, true);
  else copyToTscm(job.site, output.data, staged.data, output.elements(rows, columns));
  return 0;
}

void Client::leadProduct(const Job &job, const Output &output) {
  Output reached = output;
  uint8_t *staged = nullptr;
  if (!drainsTo(output.data) || (output.atomic != 0 && isInUb(output.data))) {
    const int64_t bytes = alignUp(bytesOf(output.data, output.elements(job.a.side, job.b.side)), kBlockBytes);
    staged = abi::aicore_service_memory(&job.site, nullptr, bytes);
    reached.data = stagedAt(staged, output.data), reached.isSequential = false, reached.atomic = 0;
  }
  multiplyAll(job, reached);
  link_->announce(job.site, staged);
}

void Client::followProduct(const abi::Site &site, const Destination &c, bool isSync, bool isAwaited) {
  uint64_t ticket = 0;
  if (drainsTo(c.data) && (c.atomic == 0 || !isInUb(c.data))) {
    ticket = link_->expect();
  } else if (uint8_t *staged = link_->waitFor(site, link_->expect())) {
    const Job job = describe(site);
    const Stored inUb = wholeOutput(job, c), inGm{stagedAt(staged, c.data), inUb.isNz, inUb.pitch, inUb.width};
    if (c.atomic != 0) {
      // Only a write to GM is atomic, and each of the operations may swap its operands.
      abi::aicore_atomic_mode(&site, static_cast<abi::AtomicChange>(c.atomic - 1), c.data.type);
      copyFromUb(site, inGm, inUb, job.a.side, job.b.side);
      abi::aicore_atomic_mode(&site, abi::AtomicChange::Off, abi::Type::Other);
      order(site, Pipe::MTE3, Pipe::MTE2);
    }
    copyToUb(site, inUb, inGm, job.a.side, job.b.side, true);
    abi::aicore_service_memory(&site, staged, 0);
  }
  finish(site, ticket, isSync, isAwaited ? Awaited::Product : Awaited::Nothing);
}

} // namespace aicore::sdk::matmul
