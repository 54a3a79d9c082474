// Multiplies and drains tiles on the cube core, with the instructions that a kernel would use.
#include "aicore/cube_abi.h"
#include "buffers.h"
#include "loads.h"
#include "rules.h"

namespace aicore::sdk::matmul {
namespace {

using enum abi::Position;
using platform_ascendc::CoreMemType;

constexpr int64_t kKeepsFlag = 2, kPassesFlag = 3;

/// The packs of a factor that stay in L1 for a later tile.
struct Kept {
  struct Pack {
    int64_t block, index;
    Held held, scales;

    void release(const abi::Site &site) { held.release(site), scales.release(site); }
  } packs[kMostPacks];

  void release(const abi::Site &site) {
    for (Pack &pack : packs) pack.release(site);
  }
};

struct State {
  Buffers buffers;
  Kept ofA, ofB;
  const void *owner;
  uint32_t version;
  Held result;
  /// Whether `result` still names the last tile, and whether that is being added to after its queue has let it go.
  bool hasLastTile, isResumed;
  /// Whether `result` is FIX's by now.
  bool isHandedOver;
  /// With no bias table, it is added on the way out.
  abi::Tensor lateBias;
  const Client *unended;

  void dropResult(const abi::Site &site) {
    if (result.queue != 0 && !isHandedOver) result.handOver(site);
    result.release(site);
  }
};

State *stateOf(const abi::Site &site) { return static_cast<State *>(abi::aicore_service_state(&site, sizeof(State))); }

abi::QuantMode modeOf(const Job &job, const Output &output) {
  using enum abi::Type;
  const abi::Type to = output.data.type;
  const bool isOfIntegers = hasIntegerSums(job.a.data);
  // Only a product of 8-bit floats scales a wide result.
  const bool scalesWide =
      job.a.data.type >= Fp8E4M3 && !isSet(job.a.scales.data) && (output.scale || isSet(output.scales));
  if (to == Int32 || (to == Float && !scalesWide)) return abi::NoQuant;
  if (!isOfIntegers && !scalesWide && (to == Half || to == BFloat16)) return to == Half ? abi::F322F16 : abi::F322BF16;
  const abi::QuantMode scalar = to == Fp8E4M3    ? abi::QF322FP8_PRE
                                : to == HiFloat8 ? abi::QF322HIF8_PRE
                                : to == Float    ? abi::QF322F32_PRE
                                : to == Half     ? (isOfIntegers ? abi::DEQF16 : abi::QF322F16_PRE)
                                : to == BFloat16 ? (isOfIntegers ? abi::QS322BF16_PRE : abi::QF322BF16_PRE)
                                : isOfIntegers   ? abi::REQ8
                                                 : abi::QF322B8_PRE;
  return static_cast<abi::QuantMode>(scalar + (isSet(output.scales) ? 1 : 0));
}

class Engine {
public:
  Engine(const Job &job, State &state) : job_(job), site_(job.site), state_(state) {
    const auto inL1 = [&](const Factor &factor, const BlockLoader &loader, abi::Position position) {
      return Ring{{GM, position}, 0, factor.data.position == GM ? loader.blockBytes() * factor.step : 0, factor.packs};
    };
    a1_ = inL1(job.a, a_, A1);
    b1_ = inL1(job.b, b_, B1);
    // Scales come with their pack, since the few bytes of one block's rows would take longer than the block.
    const auto beside = [&](const Factor &factor, const BlockLoader &loader, abi::Position position) {
      return factor.data.position == GM && !loader.isSparse()
                 ? Ring{{GM, position}, 0, loader.besideBytes() * factor.step, factor.packs}
                 : Ring{{GM, position}, 0, loader.besideBytes(), 2};
    };
    aBeside1_ = beside(job.a, a_, A1);
    bBeside1_ = beside(job.b, b_, B1);
    const int64_t columns = b_.paddedSide(job.b.base);
    bias1_ = {{GM, B1}, 0, columns * 4, 1};
    scales1_ = {{GM, TSCM}, 0, columns * 8, 1};
    int64_t total = 0;
    for (Ring *ring : {&a1_, &b1_, &aBeside1_, &bBeside1_, &bias1_, &scales1_})
      ring->address = std::exchange(total, total + ring->bytes * ring->count);
    // The small buffers need not fit beside a full L1 unless they are used.
    const int64_t needed = isSet(job.bias) ? scales1_.address : bias1_.address;
    requireRoom(needed, CoreMemType::L1, "L1", "Lower depthA1, depthB1 or the base sizes.");
    const int64_t start = state.buffers.placeInL1(std::min(total, room(CoreMemType::L1)), room(CoreMemType::L1));
    for (Ring *ring : {&a1_, &b1_, &aBeside1_, &bBeside1_, &bias1_, &scales1_}) ring->address += start;
    a2_ = inL0({A1, A2}, a_.blockBytes(), job.a.hasTwoL0Buffers, CoreMemType::L0_A, "L0A");
    b2_ = inL0({B1, B2}, b_.blockBytes(), job.b.hasTwoL0Buffers, CoreMemType::L0_B, "L0B");
    c_ = inL0({CO1, CO2}, a_.paddedSide(job.a.base) * columns * 4, job.hasTwoL0cBuffers, CoreMemType::L0_C, "L0C");
    sums_ = hasIntegerSums(job.a.data) ? viewAs<int32_t>({}) : viewAs<float>({});
  }

  /// With the unit flag the hardware orders the uses of L0C, so all the tiles share one turn of its queue.
  void multiplyAll(int64_t first, int64_t end, const Output &output) {
    hasUnitFlag_ = job_.wantsUnitFlag && hasFixpipe_ && c_.count == 1 && output.copy == nullptr &&
                   !(output.isNz && output.width < kFractalRows);
    if (hasUnitFlag_) claimResult(false);
    for (int64_t tile = first; tile < end; ++tile) {
      multiply(tile, false, nullptr);
      drain(tile, output, hasUnitFlag_);
    }
    if (hasUnitFlag_) state_.dropResult(site_);
  }

  void multiply(int64_t index, bool accumulates, const abi::Tensor *into) {
    if (into == nullptr && !hasUnitFlag_) claimResult(accumulates);
    const abi::Tensor &c = into != nullptr ? *into : state_.result.tensor;
    const Tile tile = job_.tile(index);
    const int64_t m = job_.a.sideOf(tile.row), n = job_.b.sideOf(tile.column);
    Held bias = isSet(job_.bias) && !accumulates && hasFixpipe_ ? loadBias(tile.column, n) : Held{};
    if (!accumulates) state_.lateBias = hasFixpipe_ ? abi::Tensor{} : job_.bias;
    const int64_t first = job_.isPartial ? index % job_.kBlocks() : 0,
                  end = job_.isPartial ? first + 1 : job_.kBlocks();
    for (int64_t kBlock = first; kBlock < end; ++kBlock) {
      const int64_t k = job_.depthOf(kBlock);
      abi::aicore_hint(&site_, job_.blockCycles);
      // The published times of each pipe show that L1 is filled for both factors, read for both, and only then freed.
      Kept::Pack *aPack = packOf(job_.a, tile.row, kBlock), *bPack = packOf(job_.b, tile.column, kBlock);
      Held a = loadToL0(job_.a, aPack, tile.row, kBlock, k), b = loadToL0(job_.b, bPack, tile.column, kBlock, k);
      releaseIfSpent(job_.a, aPack, tile, kBlock);
      releaseIfSpent(job_.b, bPack, tile, kBlock);
      // A single row would make L0A a plain vector. Transposed bytes lie in pairs of fractals.
      const auto seen = [](int64_t side, int64_t padded) { return std::max(side, padded - kFractalRows + 1); };
      const abi::Mmad params{.m = std::max<int64_t>(seen(m, a_.paddedSide(m)), 2),
                             .n = seen(n, b_.paddedSide(n)),
                             .k = k,
                             .unitFlag = !hasUnitFlag_      ? 0
                                         : kBlock + 1 < end ? kKeepsFlag
                                                            : kPassesFlag,
                             .cmatrixInitVal = kBlock == first && !accumulates && bias.queue == 0,
                             .kDirectionAlign = !isNewer_ && !job_.a.hasKInRows && job_.a.data.elementBytes == 4};
      constexpr int64_t kFractalsThatNeedNoBarrier = 10;
      if (kBlock != first || accumulates ? m / kFractalRows * (n / kFractalRows) < kFractalsThatNeedNoBarrier
                                         : hasUnitFlag_)
        abi::aicore_barrier(&site_, abi::Pipe::M);
      if (job_.roundsToHf32) chooseHf32(true);
      abi::aicore_mmad(&site_, &c, &a.tensor, &b.tensor, bias.queue != 0 ? &bias.tensor : nullptr, &params,
                       isSet(job_.a.scales.data) ? abi::Product::Scaled
                       : b_.isSparse()           ? abi::Product::Sparse
                                                 : abi::Product::Dense);
      if (job_.roundsToHf32) chooseHf32(false);
      for (Held *held : {&a, &b, &bias}) held->release(site_);
    }
  }

  /// Goes on with the last tile, if that has been drained. Barriers order its uses then.
  void resume() {
    if (state_.result.queue != 0 || !state_.hasLastTile) return;
    abi::aicore_barrier(&site_, abi::Pipe::All);
    state_.isResumed = true, state_.result.tensor.buffer = 0;
  }

  void drain(int64_t index, const Output &output, bool keepsResult) {
    if (state_.result.queue == 0 && !state_.isResumed)
      fail(site_, abi::Fault::ParameterRange, "the Matmul has no tile to give", "Call Iterate first.");
    if (state_.isResumed) abi::aicore_barrier(&site_, abi::Pipe::All);
    else if (!hasUnitFlag_ && !std::exchange(state_.isHandedOver, true)) state_.result.handOver(site_);
    const Tile tile = job_.tile(index);
    const auto [top, left, m, n] = partOf(tile, output.half);
    const int64_t rowsInL0C = a_.paddedSide(job_.a.sideOf(tile.row)), column = tile.column * job_.b.base + left;
    const abi::Tensor sums = atElement(state_.result.tensor, left * rowsInL0C + top * kFractalRows);
    const bool isToUb = isInUb(output.data), splitsRows = isToUb && job_.policy == Policy::SplitM,
               splitsColumns = isToUb && job_.policy == Policy::SplitN;
    Stored dst = output.place(job_, index);
    if (output.half) dst.pitch = output.pitchOf(m, n);
    if (splitsRows) dst.data = output.at(tile.row * job_.a.base / 2, tile.column * job_.b.base);
    const abi::QuantMode mode = modeOf(job_, output);
    // The newer form counts the stride of NZ in elements, and the older in blocks.
    const int64_t nzStride = dst.pitch * dst.width * (isToUb ? kBlockBytes : dst.data.elementBytes) / kBlockBytes;
    const abi::Fixpipe params{.nSize = alignUp(n, dst.isNz ? std::min(dst.width, kFractalRows)
                                                  : isToUb ? output.rowUnit
                                                           : 1),
                              .mSize = alignUp(m, splitsRows ? 2 : 1),
                              .srcStride = rowsInL0C,
                              .dstStride = dst.isNz ? nzStride : dst.pitch,
                              .reluEn = output.relu,
                              .quantPre = mode,
                              .deqScalar = output.scale.value_or(0),
                              .unitFlag = hasUnitFlag_ ? kPassesFlag : 0,
                              .isChannelSplit = dst.isNz && dst.width < kFractalRows,
                              .dualDstCtrl = splitsRows      ? 1
                                             : splitsColumns ? 2
                                                             : 0,
                              .subBlockId = isToUb && !job_.isSplit() ? output.subBlock : 0};
    Held scales = isSet(output.scales) && mode >= abi::DEQF16 ? loadScales(output.scales, column, n) : Held{};
    Held bias = isSet(state_.lateBias) ? loadForDrain(bias1_, atElement(state_.lateBias, column), n) : Held{};
    const abi::Nz2NdBatch batch;
    const abi::FixpipeCall call{&params,
                                output.isColumnMajor || isToUb ? abi::FixpipeForm::Arch3510 : abi::FixpipeForm::V220,
                                output.isColumnMajor ? abi::OutputLayout::COLUMN_MAJOR
                                : dst.isNz           ? abi::OutputLayout::NZ
                                                     : abi::OutputLayout::ROW_MAJOR,
                                &batch,
                                1,
                                isSet(output.scales) && mode >= abi::DEQF16 ? &scales.tensor : nullptr,
                                false,
                                isSet(state_.lateBias) ? &bias.tensor : nullptr};
    // The queue of L0C knows only of the vector unit there.
    if (!hasFixpipe_) order(site_, abi::Pipe::V, drainPipe_);
    if (output.atomic != 0)
      abi::aicore_atomic_mode(&site_, static_cast<abi::AtomicChange>(output.atomic - 1), dst.data.type);
    if (output.copy != nullptr) callBack(output, dst, {sums, true, rowsInL0C, kFractalRows}, m, n, scales.tensor);
    else abi::aicore_fixpipe(&site_, &dst.data, &sums, &call);
    if (output.atomic != 0) abi::aicore_atomic_mode(&site_, abi::AtomicChange::Off, abi::Type::Other);
    if (!hasFixpipe_) order(site_, drainPipe_, abi::Pipe::V);
    if (scales.queue != 0 || bias.queue != 0) order(site_, drainPipe_, abi::Pipe::MTE1);
    for (Held *held : {&scales, &bias}) held->release(site_);
    if (std::exchange(state_.isResumed, false)) abi::aicore_barrier(&site_, abi::Pipe::All);
    if (!keepsResult) state_.result.release(site_);
  }

private:
  const Job &job_;
  const abi::Site &site_;
  State &state_;
  const bool isNewer_ = abi::aicore_chip_has(abi::Feature::NzL0A);
  const bool hasFixpipe_ = room(CoreMemType::FB) != 0;
  const abi::Pipe drainPipe_ = hasFixpipe_ ? abi::Pipe::FIX : abi::Pipe::MTE3;
  const BlockLoader a_{job_, job_.a, isNewer_}, b_{job_, job_.b, isNewer_};
  Ring a1_{}, b1_{}, aBeside1_{}, bBeside1_{}, bias1_{}, scales1_{}, a2_{}, b2_{}, c_{};
  abi::Tensor sums_;
  bool hasUnitFlag_ = false;

  /// The first row and column within the tile, and the numbers of both.
  std::array<int64_t, 4> partOf(Tile tile, std::optional<int64_t> half) const {
    const int64_t m = job_.a.sideOf(tile.row), n = job_.b.sideOf(tile.column);
    if (!half) return {0, 0, m, n};
    const int64_t length = (job_.goesAlongN ? job_.a : job_.b).base / 2, start = *half * length;
    if (job_.goesAlongN) return {start, 0, std::min(length, m - start), n};
    return {0, start, m, std::min(length, n - start)};
  }

  void requireRoom(int64_t bytes, CoreMemType memory, const char *name, const char *help) const {
    if (bytes <= room(memory)) return;
    fail(site_, abi::Fault::BufferCapacity, "the Matmul's tiling needs {} bytes of {}, but the chip has {}", help,
         {bytes, name, room(memory)});
  }

  /// The memory whole or in halves, so that all tilings share the same few rings.
  Ring inL0(abi::Route route, int64_t bytes, bool wantsTwo, CoreMemType memory, const char *name) const {
    requireRoom(bytes, memory, name, "Lower baseM, baseN or baseK.");
    const int64_t count = wantsTwo && 2 * bytes <= room(memory) ? 2 : 1;
    return {route, 0, room(memory) / count, count};
  }

  /// Leaves the way out of L0C to the program. A burst is one column of fractals.
  void callBack(const Output &output, const Stored &dst, const Stored &src, int64_t m, int64_t n,
                const abi::Tensor &scales) const {
    const AscendC::DataCopyOutParams params{
        .cBurstNum = static_cast<uint16_t>(ceilDiv(n, kFractalRows)),
        .burstLen = static_cast<uint16_t>(bytesOf(sums_, m * kFractalRows) / kBlockBytes),
        .srcStride = static_cast<uint16_t>((src.pitch - m) / kFractalRows),
        .dstStride =
            static_cast<uint32_t>(dst.isNz ? bytesOf(dst.data, (dst.pitch - m) * dst.width) / kBlockBytes : dst.pitch),
        .oriNSize = static_cast<uint16_t>(n),
        .quantScalar = output.scale.value_or(0),
        .cbufWorkspaceAddr = static_cast<uint64_t>(scales.offset)};
    output.copy(addressInGm(dst.data), asBytes(src.data), &params, job_.userInfo, job_.userData.argument());
  }

  void chooseHf32(bool isOn) const {
    abi::aicore_configure_product(&site_, abi::ProductSetting::Hf32, isOn ? 1 : 0);
    abi::aicore_configure_product(&site_, abi::ProductSetting::Hf32Tie, Wide(isOn ? job_.hf32Tie : abi::Tie::ToEven));
  }

  void claimResult(bool accumulates) {
    if (accumulates && (state_.result.queue != 0 || state_.isResumed)) return;
    if (accumulates) {
      fail(site_, abi::Fault::ParameterRange, "enPartialSum adds to a tile, but L0C holds none",
           "Pass false to the first Iterate, and call GetTensorC only after the last.");
    }
    state_.dropResult(site_);
    state_.result = state_.buffers.take(site_, c_, sums_);
    state_.isHandedOver = false, state_.hasLastTile = true;
  }

  /// One row of `count` elements, exactly, since GM may end there.
  Held loadRow(const Ring &ring, const abi::Tensor &src, int64_t count) {
    Held held = state_.buffers.take(site_, ring, src);
    const abi::Nd2Nz params{1, 1, count, 0, count, 1, 1, 0};
    abi::aicore_copy_nd2nz(&site_, &held.tensor, &src, &params);
    held.handOver(site_);
    return held;
  }

  Held loadBias(int64_t column, int64_t n) {
    const abi::Tensor src = atElement(job_.bias, column * job_.b.base);
    Held staged = src.position == GM ? loadRow(bias1_, src, n) : Held{0, src};
    Held table = state_.buffers.take(site_, {{B1, C2}, 0, room(CoreMemType::BT), 1}, sums_);
    const abi::Bursts bursts{1, ceilDiv(n * src.elementBytes, 2 * kBlockBytes) * (isNewer_ ? 2 : 1), 0, 0};
    abi::aicore_copy_bursts(&site_, &table.tensor, &staged.tensor, &bursts);
    staged.release(site_);
    table.handOver(site_);
    return table;
  }

  Held loadForDrain(const Ring &ring, const abi::Tensor &src, int64_t count) {
    if (src.position != GM) return {0, src};
    const Held held = loadRow(ring, src, count);
    order(site_, abi::Pipe::MTE2, drainPipe_);
    return held;
  }

  Held loadScales(const abi::Tensor &scales, int64_t column, int64_t n) {
    Held held = loadForDrain(scales1_, viewAs<uint32_t>(atElement(scales, column)), 2 * n);
    held.tensor = viewAs<uint64_t>(held.tensor);
    return held;
  }

  /// Whether the packs that a tile loads can stay until the last tile that needs them.
  bool canKeep(const Factor &factor, bool isA) const {
    const int64_t packsAlongK = ceilDiv(job_.kBlocks(), factor.step);
    const bool isReusedNext = isA == job_.goesAlongN;
    return !job_.isTriangular() && packsAlongK * (isReusedNext ? 1 : factor.blocks()) <= factor.packs;
  }

  /// Null for a factor that is in L1 already.
  Kept::Pack *packOf(const Factor &factor, int64_t block, int64_t kBlock) {
    if (factor.data.position != GM) return nullptr;
    const bool isA = &factor == &job_.a;
    const int64_t index = kBlock / factor.step;
    auto &packs = (isA ? state_.ofA : state_.ofB).packs;
    for (Kept::Pack &pack : packs) {
      if (pack.held.queue != 0 && pack.block == block && pack.index == index) return &pack;
    }
    const BlockLoader &loader = isA ? a_ : b_;
    Kept::Pack &pack = *std::ranges::find(packs, 0U, [](const Kept::Pack &each) { return each.held.queue; });
    pack = {block, index, state_.buffers.take(site_, isA ? a1_ : b1_, factor.data), {}};
    loader.toL1(pack.held.tensor, block, index * factor.step);
    pack.held.handOver(site_);
    if (factor.scales.data.position == GM)
      pack.scales = loadScalesOf(factor, block, index * factor.step, depthOf(factor, index));
    return &pack;
  }

  int64_t depthOf(const Factor &factor, int64_t pack) const {
    return std::min(factor.step * job_.baseK, job_.k - pack * factor.step * job_.baseK);
  }

  Held loadScalesOf(const Factor &factor, int64_t block, int64_t kBlock, int64_t k) {
    const bool isA = &factor == &job_.a;
    Held scales = state_.buffers.take(site_, isA ? aBeside1_ : bBeside1_, factor.scales.data);
    (isA ? a_ : b_).scalesToL1(scales.tensor, block, kBlock, k);
    scales.handOver(site_);
    return scales;
  }

  void releaseIfSpent(const Factor &factor, Kept::Pack *pack, Tile tile, int64_t kBlock) {
    const bool isA = &factor == &job_.a;
    const bool endsPack = (kBlock + 1) % factor.step == 0 || (kBlock + 1) * job_.baseK >= job_.k,
               isLastUser = isA ? tile.column + 1 == job_.b.blocks() : tile.row + 1 == job_.a.blocks();
    if (pack != nullptr && endsPack && (isLastUser || !canKeep(factor, isA))) pack->release(site_);
  }

  Held loadToL0(const Factor &factor, const Kept::Pack *pack, int64_t block, int64_t kBlock, int64_t k) {
    const bool isA = &factor == &job_.a;
    const BlockLoader &loader = isA ? a_ : b_;
    const Stored l1 = pack != nullptr ? loader.inL1(pack->held.tensor, block, kBlock) : loader.resident(block, kBlock);
    Held l0 = state_.buffers.take(site_, isA ? a2_ : b2_, factor.data);
    loader.toL0(l0.tensor, l1, factor.sideOf(block), k);
    if (isInL1(factor.scales.data.position)) {
      loader.scalesToL0(l0.tensor, factor.scales.at(0, block * factor.base), factor.sideOf(block), kBlock * job_.baseK,
                        k, factor.scales.pitch * kElementsPerScalePair);
    } else if (isSet(factor.scales.data) && pack != nullptr) {
      loader.scalesToL0(l0.tensor, pack->scales.tensor, factor.sideOf(block), kBlock % factor.step * job_.baseK, k,
                        depthOf(factor, pack->index));
    } else if (isSet(factor.scales.data)) {
      Held scales = loadScalesOf(factor, block, kBlock, k);
      loader.scalesToL0(l0.tensor, scales.tensor, factor.sideOf(block), 0, k, k);
      scales.release(site_);
    }
    if (loader.isSparse()) {
      Held indices = state_.buffers.take(site_, bBeside1_, factor.indices.data);
      loader.indicesToL1(indices.tensor, block, kBlock, k);
      indices.handOver(site_);
      loader.indicesToL0(l0.tensor, indices.tensor, factor.sideOf(block), k);
      indices.release(site_);
    }
    l0.handOver(site_);
    return l0;
  }
};

} // namespace

abi::Platform platform() {
  abi::Platform chip{};
  abi::aicore_platform(&chip);
  return chip;
}

int64_t room(CoreMemType memory) { return static_cast<int64_t>(platform().memoryBytes[static_cast<int>(memory)]); }

const Client **unendedObject(const abi::Site &site) {
  State *state = stateOf(site);
  return state != nullptr ? &state->unended : nullptr;
}

void execute(const Request &request) {
  const Job &job = request.job;
  State *found = stateOf(job.site);
  if (found == nullptr) return;
  State &state = *found;
  const bool needsOwnTile =
      request.action == Action::Drain || (request.accumulates && !request.resumes && !isSet(request.output.data));
  forbid(job.site, {{needsOwnTile && state.result.queue != 0 && state.owner != job.owner,
                     "another Matmul object that has not called End"}});
  if (request.action != Action::Drain && (state.owner != job.owner || state.version != job.version)) {
    state.ofA.release(job.site);
    state.ofB.release(job.site);
    state.owner = job.owner, state.version = job.version;
  }
  switch (request.action) {
  case Action::Multiply:
    if (request.resumes) Engine(job, state).resume();
    return Engine(job, state)
        .multiply(request.tile, request.accumulates, isSet(request.output.data) ? &request.output.data : nullptr);
  case Action::Drain: return Engine(job, state).drain(request.tile, request.output, request.keepsResult);
  case Action::All: return Engine(job, state).multiplyAll(request.tile, job.tiles(), request.output);
  case Action::EachTile: return Engine(job, state).multiplyAll(request.tile, request.tile + 1, request.output);
  case Action::Release:
  case Action::Quit: state.dropResult(job.site);
  }
}

} // namespace aicore::sdk::matmul
