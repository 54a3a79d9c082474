#include "units/vector/state.h"

#include <algorithm>

#include <fmt/format.h>

#include "model/operation/operation.h"
#include "units/sync/service.h"
#include "units/vector/vector_operands.h"

namespace aicore {
namespace {

using namespace types;
using abi::AtomicChange;

constexpr TypeSet kAtomic = s8 | s16 | s32 | f16 | bf16 | f32, kPadded = integers | f16 | bf16 | f32 | f64;

const Operation kAdd{"SetAtomicAdd", "Makes copies to GM add to what is there", {f32, kAtomic, kAtomic}};
const Operation kMax{"SetAtomicMax", "Makes copies to GM keep the larger value", {none, kAtomic, kAtomic}};
const Operation kMin{"SetAtomicMin", "Makes copies to GM keep the smaller value", kMax.types};
const Operation kPad{
    "SetPadValue", "The padding of a DataCopyPad that gives none", {none, kPadded, kPadded | Type::Bool | c32 | c64}};
const Listed kListed{&kAdd, &kMax, &kMin, &kPad};

/// Their codes in CTRL count from 1.
constexpr std::array kAtomicTypes{Type::Float, Type::Half, Type::Int16, Type::Int32, Type::Int8, Type::BFloat16};
constexpr int kAtomicTypeBit = 6, kAtomicOperationBit = 9, kHiFloat8Bit = 45, kCounterModeBit = 56;

constexpr uint64_t bitsFrom(int first, int last) { return ~uint64_t{0} >> (63 - last) >> first << first; }
constexpr uint64_t bit(int index) { return bitsFrom(index, index); }
constexpr uint64_t kAtomicBits = bitsFrom(kAtomicTypeBit, kAtomicOperationBit + 1);

uint64_t wholeControl(const BlockState &block) {
  const uint64_t code =
      block.atomic.type ? std::ranges::find(kAtomicTypes, *block.atomic.type) - kAtomicTypes.begin() + 1 : 0;
  return block.control.bits | code << kAtomicTypeBit |
         static_cast<uint64_t>(block.cube.takesFp8AsHiFloat8) << kHiFloat8Bit |
         static_cast<uint64_t>(block.mask.counterMode) << kCounterModeBit |
         static_cast<uint64_t>(block.atomic.operation) << kAtomicOperationBit;
}

void writeControl(const Call &call, uint64_t field, uint64_t bits) {
  BlockState &block = call.core.block;
  const uint64_t whole = (wholeControl(block) & ~field) | (bits & field);
  constexpr uint64_t kOwnBits = ~(kAtomicBits | bit(kHiFloat8Bit) | bit(kCounterModeBit));
  if ((field & kOwnBits) != 0) block.control = {whole & kOwnBits, call.site};
  block.cube.takesFp8AsHiFloat8 = (whole & bit(kHiFloat8Bit)) != 0;
  if ((field & kAtomicBits) == 0) return;
  const auto code = static_cast<int64_t>(whole >> kAtomicTypeBit & 7),
             operation = static_cast<int64_t>(whole >> kAtomicOperationBit & 3);
  call.requireRange("CTRL[8:6]", code, 0, kAtomicTypes.size());
  call.requireRange("CTRL[10:9]", operation, 0, 2);
  block.atomic = {code != 0 ? std::optional(kAtomicTypes[code - 1]) : std::nullopt,
                  static_cast<AtomicChange>(operation), call.site};
}

} // namespace

void resetState(const Call &call) {
  BlockState &block = call.core.block;
  block.mask.reset(call.site);
  block.atomic = {.site = call.site};
  block.cube.paddingBits = 0;
  if (call.chip().cubeCores != 0) block.cube.boundary = 0;
  if (!call.has(Feature::WholeControlRegister)) return;
  writeControl(call, ~bit(ControlState::kRealsOverflow), ControlState::kInitial);
  block.vector.dequantForm = abi::DequantForm::Half;
  block.vector.dequantWord = Half(1).bits;
  block.copy.loops = {};
}

void initialiseState(const Call &call) {
  if (call.chip().cubeCores != 0) resetState(call);
  else call.core.block.atomic = {.site = call.site};
}

void setAtomicMode(const Call &call, AtomicChange change, Type type) {
  AtomicState &atomic = call.core.block.atomic;
  if (change == AtomicChange::Off) {
    atomic = {.site = call.site};
    return;
  }
  if (change == AtomicChange::AddOfAnyType) change = AtomicChange::Add;
  else call.requireType(type, call.typesOf(change == AtomicChange::Max || change == AtomicChange::Min ? kMax : kAdd));
  atomic = {type, change == AtomicChange::TypeOnly ? atomic.operation : change, call.site};
}

int64_t accessControl(const Call &call, abi::ControlAccess access, int firstBit, int lastBit, int64_t value) {
  using enum abi::ControlAccess;
  const bool isWhole = call.has(Feature::WholeControlRegister);
  requireChip(call, isWhole || access == ReadAtomicMode || access == WriteOverflow ||
                        (call.has(Feature::ControlRegister) && access != Reset));
  call.requireRange("startBit", firstBit, 0, 63);
  call.requireRange("endBit", lastBit, firstBit, 63);
  const uint64_t field = bitsFrom(firstBit, lastBit);
  if (access == Read || access == ReadAtomicMode)
    return static_cast<int64_t>((wholeControl(call.core.block) & field) >> firstBit);
  if (call.machine.level.registerDepth > 0) call.failInRegisterFunction();
  constexpr uint64_t kResettable = kAtomicBits | bit(48) | bit(50) | bit(53) | bit(59) | bit(60);
  const uint64_t onWhole = access == Reset ? kResettable : kResettable | bit(kHiFloat8Bit);
  const uint64_t onOthers = access == WriteForCApi ? bit(48) | bit(53) | bit(59) : bit(48);
  if ((field & ~(isWhole ? onWhole : onOthers)) != 0) {
    call.fail(Code::ParameterRange,
              say("{} cannot change bits {} to {} on the {}", call.api(), firstBit, lastBit, call.chip().name),
              isWhole                  ? "It takes bits 6 to 10, 48, 50, 53, 59 and 60, and SetCtrlSpr also bit 45."
              : access == WriteForCApi ? "It takes bits 48, 53, 56 and 59."
                                       : "It takes bit 48.");
  }
  call.requireRange("value", value, 0, static_cast<int64_t>(field >> firstBit));
  if (const AtomicState &atomic = call.core.block.atomic;
      isWhole && field == bit(ControlState::kRealsOverflow) && atomic.type && !atomic.isFlushed) {
    call.report(Severity::Warning, Code::CacheLine,
                say("in atomic mode, {} needs DataCacheCleanAndInvalid before it sets CTRL[48]", call.api()));
  }
  // The manual gives 0 as the default of every bit but 60.
  writeControl(call, field, access == Reset ? bit(ControlState::kIsGlobal) : static_cast<uint64_t>(value) << firstBit);
  return 0;
}

bool accessSaturation(const Call &call, abi::Saturation mode, const bool *enable) {
  requireChip(call, call.has(Feature::SaturationFlags));
  const int index = mode == abi::Saturation::FLOAT ? ControlState::kRealsOverflow : ControlState::kCastsWrap;
  if (enable != nullptr) writeControl(call, bit(index), *enable ? 0 : bit(index));
  return !call.core.block.control.has(index);
}

void setPadValue(const Call &call, Type type, uint64_t bits) {
  call.requireType(type, call.typesOf(kPad));
  call.core.block.copy.padValue = bits;
  call.core.block.copy.padType = type;
}

void setLoopMode(const Call &call, abi::LoopDirection direction, const abi::LoopLevel *levels) {
  requireChip(call, call.has(Feature::LoopMode));
  std::optional<LoopMode> &mode = call.core.block.copy.loops[static_cast<size_t>(direction)];
  mode.reset();
  if (levels == nullptr) return;
  const bool loads = direction != abi::LoopDirection::UB_TO_OUT;
  for (int i = 0; i < 2; ++i) {
    const auto [count, srcStride, dstStride] = levels[i];
    const std::string inUb = fmt::format("loop{}{}Stride", i + 1, loads ? "Dst" : "Src");
    call.requireRange(fmt::format("loop{}Size", i + 1), count, 0, (1 << 21) - 1);
    call.requireRange(fmt::format("loop{}{}Stride", i + 1, loads ? "Src" : "Dst"), loads ? srcStride : dstStride, 0,
                      (int64_t{1} << 40) - 1);
    call.requireRange(inUb, loads ? dstStride : srcStride, 0, (1 << 21) - 1);
    if ((loads ? dstStride : srcStride) % kBlockBytes != 0)
      call.fail(Code::Misaligned, say("{} of {} is {} bytes, which is not a multiple of 32", inUb, call.api(),
                                      loads ? dstStride : srcStride));
  }
  mode = {{levels[0], levels[1]}, call.site};
}

int64_t querySystem(const Call &call, abi::SystemQuery query) {
  requireChip(call, call.has(query >= abi::SystemQuery::UbBytes ? Feature::VectorFunctions : Feature::SystemQueries));
  switch (query) {
  case abi::SystemQuery::Cycle: return call.machine.readClock(call.core);
  case abi::SystemQuery::ProgramCounter: return 4 * int64_t{call.site};
  case abi::SystemQuery::Architecture: return std::stoi(std::to_string(call.chip().architecture), nullptr, 16);
  case abi::SystemQuery::SsBuffer: return reinterpret_cast<intptr_t>(ssBufferOf(call));
  case abi::SystemQuery::UbBytes:
  case abi::SystemQuery::UbBytesBesideThreads: break;
  }
  return call.chip().ubBudget(query == abi::SystemQuery::UbBytesBesideThreads);
}

} // namespace aicore
