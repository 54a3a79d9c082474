// LoadAlign and StoreAlign of one contiguous piece of UB, in each distribution.
#include <algorithm>

#include "units/reg/transfer.h"

namespace aicore::reg {
namespace {

using abi::MaskDist;
using abi::StoreDist;

enum class Spread : uint8_t { Same, Repeat, Stretch, Skip, Widen, Split };

struct LoadShape {
  Spread spread;
  int64_t width; ///< Of an element.
  int64_t bytes; ///< Read from UB.
};

// In the order of LoadDist.
constexpr LoadShape kLoadShapes[] = {
    {Spread::Same, 1, 256},    {Spread::Repeat, 1, 1},    {Spread::Repeat, 2, 2},   {Spread::Repeat, 4, 4},
    {Spread::Stretch, 1, 128}, {Spread::Stretch, 2, 128}, {Spread::Skip, 1, 512},   {Spread::Skip, 2, 512},
    {Spread::Widen, 1, 128},   {Spread::Widen, 2, 128},   {Spread::Widen, 4, 128},  {Spread::Widen, 1, 64},
    {Spread::Repeat, 4, 32},   {Spread::Stretch, 2, 16},  {Spread::Stretch, 4, 32}, {Spread::Split, 1, 512},
    {Spread::Split, 2, 512},   {Spread::Split, 4, 512},
};

struct StoreShape {
  int64_t width; ///< Of a lane, or 0 for the register's own.
  int64_t kept;  ///< The low bytes of it that are stored.
};

// In the order of StoreDist.
constexpr StoreShape kStoreShapes[] = {{0, 0}, {1, 1}, {2, 2}, {4, 4}, {1, 1}, {2, 2}, {4, 4},
                                       {2, 1}, {4, 2}, {8, 4}, {4, 1}, {1, 1}, {2, 2}, {4, 4}};

void checkForm(const Transfer &t, bool needsTwo) {
  t.requireSameType();
  t.requireUpdate();
  if (needsTwo != (t.request.second.storage != nullptr))
    t.step.failMode(needsTwo ? "needs two registers for an interleaving distribution"
                             : "of two registers needs an interleaving distribution");
  if (t.request.offset != nullptr) t.requireOneRegister("with an AddrReg");
  if (needsTwo) t.requireOneRegister("with a distribution");
}

/// A register's own type may be that of the lanes on either side of the move.
void checkWidth(const Transfer &t, int64_t width, int64_t other) {
  const abi::RegisterOperand &data = t.request.data;
  if (data.elementBytes == width || data.elementBytes == other) return;
  t.call.report(Severity::Warning, Code::WrongType,
                say("the distribution of {} is for {}-bit elements, but its register holds {}", t.call.api(), 8 * width,
                    nameOf(data.type)),
                "The move goes by the distribution's width.");
}

Lanes distribute(const LoadShape &shape, Lanes loaded, int64_t parity) {
  Lanes lanes{.width = shape.width, .count = loaded.size() / shape.width};
  loaded.width = shape.width;
  const int64_t count = shape.bytes / shape.width, ratio = lanes.count / count;
  for (int64_t lane = 0; lane < lanes.count; ++lane) {
    switch (shape.spread) {
    case Spread::Repeat: lanes.set(lane, loaded.bits(lane % count)); break;
    case Spread::Stretch: lanes.set(lane, loaded.bits(lane / ratio)); break;
    case Spread::Widen: lanes.set(lane, lane % ratio == 0 ? loaded.bits(lane / ratio) : 0); break;
    default: lanes.set(lane, loaded.bits(2 * lane + parity));
    }
  }
  return lanes;
}

void storeInterleaved(Transfer &t, int64_t width) {
  t.requireAlignment(kBlockBytes);
  const std::array sources{t.step.read(t.request.data, kRegisterBytes, true),
                           t.step.read(t.request.second, kRegisterBytes, true)};
  t.add(0, 0, 2 * kRegisterBytes);
  t.store([&](const Transfer::View &view) {
    Lanes woven{.width = width};
    for (int64_t parity = 0; parity < 2; ++parity) {
      Lanes source = view(sources[parity]);
      source.width = width;
      for (int64_t lane = 0; lane < kRegisterBytes / width; ++lane) woven.set(2 * lane + parity, source.bits(lane));
    }
    return woven;
  });
}

} // namespace

void loadAligned(Transfer &t) {
  const abi::RegisterMove &request = t.request;
  LoadShape shape = kLoadShapes[request.distribution];
  const bool isPlain = shape.spread == Spread::Same, splits = shape.spread == Spread::Split;
  checkForm(t, splits);
  if (request.data.elementBytes == 8 && !isPlain && !splits) t.step.failType("of 64-bit elements has only DIST_NORM");
  if (!isPlain && shape.width != 4) t.requireOneRegister("with a distribution");
  // Unpacking and DIST_BLK name no type, and two registers may take the halves of 64-bit elements.
  if (!isPlain && shape.spread != Spread::Widen &&
      request.distribution != static_cast<uint8_t>(abi::LoadDist::DIST_BLK))
    checkWidth(t, shape.width, 8);
  t.requireAlignment(std::min(shape.bytes, kBlockBytes));
  // A pair is filled as one register of twice the length.
  if (shape.spread != Spread::Repeat) shape.bytes *= request.data.planes;
  t.add(0, 0, shape.bytes);
  if (isPlain) return t.load(true);
  t.load(shape.spread != Spread::Repeat,
         [&](const Lanes &loaded, int64_t parity) { return distribute(shape, loaded, parity); });
}

void storeAligned(Transfer &t) {
  const abi::RegisterMove &request = t.request;
  const auto dist = static_cast<StoreDist>(request.distribution);
  const bool isPlain = dist == StoreDist::DIST_NORM, interleaves = dist >= StoreDist::DIST_INTLV_B8;
  const int64_t elementBytes = request.data.elementBytes;
  const auto [width, kept] = isPlain ? StoreShape{elementBytes, elementBytes} : kStoreShapes[request.distribution];
  checkForm(t, interleaves);
  if (elementBytes == 8 && width != 8 && !interleaves)
    t.step.failType("of 64-bit elements has only DIST_NORM and DIST_PACK_B64");
  if (width != elementBytes) t.requireOneRegister("with a distribution");
  checkWidth(t, width, interleaves ? 8 : kept);
  if (interleaves) return storeInterleaved(t, width);

  const bool storesFirst = dist >= StoreDist::DIST_FIRST_ELEMENT_B8 && dist <= StoreDist::DIST_FIRST_ELEMENT_B32;
  t.requireAlignment(storesFirst ? width : kBlockBytes);
  const int64_t count = request.data.planes * kRegisterBytes / width;
  const Predicate mask = t.step.govern(storesFirst ? nullptr : request.mask, count);
  const Lanes source = t.step.read(request.data, storesFirst ? width : mask.extent(), true);
  for (int64_t lane = 0, end = storesFirst ? 1 : count; lane < end; ++lane) {
    const int64_t first = lane;
    while (lane < end && mask[lane]) ++lane;
    if (lane > first) t.add(first * kept, first * kept, (lane - first) * kept);
  }
  t.store([&, width = width, kept = kept](const Transfer::View &view) {
    Lanes lanes = view(source);
    for (int64_t lane = 1; lane < count && kept != width; ++lane)
      std::memmove(&lanes.bytes[lane * kept], &lanes.bytes[lane * width], kept);
    return lanes;
  });
}

void loadMask(Transfer &t) {
  const auto dist = static_cast<MaskDist>(t.request.distribution);
  if (dist == MaskDist::DIST_PACK) t.step.failMode("has no DIST_PACK, which is for stores");
  t.requireUpdate();
  const int64_t bits = dist == MaskDist::DIST_US   ? kRegisterBytes / 2
                       : dist == MaskDist::DIST_DS ? 2 * kRegisterBytes
                                                   : kRegisterBytes;
  t.requireAlignment(std::min(bits / 8, kBlockBytes));
  t.add(0, 0, bits / 8);
  t.load(true, [&](const Lanes &packed, int64_t /*which*/) {
    Lanes mask;
    for (int64_t bit = 0; bit < kRegisterBytes; ++bit) {
      const int64_t from = bit * bits / kRegisterBytes;
      mask.bytes[bit] = packed.bytes[from / 8] >> from % 8 & 1;
    }
    return mask;
  });
}

Lanes packBits(const Lanes &mask, int64_t step) {
  Lanes packed{.count = kRegisterBytes / step / 8};
  for (int64_t bit = 0; bit < 8 * packed.count; ++bit)
    packed.bytes[bit / 8] |= (mask.bytes[bit * step] != 0 ? 1U : 0U) << bit % 8;
  return packed;
}

void storeMask(Transfer &t) {
  const auto dist = static_cast<MaskDist>(t.request.distribution);
  if (dist != MaskDist::DIST_NORM && dist != MaskDist::DIST_PACK)
    t.step.failMode("of a mask has only DIST_NORM and DIST_PACK");
  t.requireUpdate();
  const int64_t step = dist == MaskDist::DIST_PACK ? 2 : 1, bytes = kRegisterBytes / step / 8;
  const Lanes mask = t.readWholeMask();
  t.requireAlignment(bytes);
  t.add(0, 0, bytes);
  t.store([&](const Transfer::View &view) { return packBits(view(mask), step); });
}

} // namespace aicore::reg
