// Gathering, filling, transposing and sorting.
#include <numeric>

#include "expected_ub.h"

using namespace aicore;
using namespace aicore::test;
using namespace AscendC;

namespace {

constexpr Type f16 = Type::Half, f32 = Type::Float, u16 = Type::UInt16, u32 = Type::UInt32;

/// The addresses, in order of falling score and then of their place in the list.
std::vector<int64_t> byScore(ExpectedUb &ub, Type type, std::vector<int64_t> addresses, int64_t scoreAt = 0) {
  std::ranges::stable_sort(addresses, std::greater(), [&](int64_t address) { return ub.get(type, address + scoreAt); });
  return addresses;
}

} // namespace

TEST_CASE("Gather and Scatter take byte offsets from a base") {
  forTrials("950", 80, [](ExpectedUb &ub, Random &random) {
    const Type type = random.oneOf({f16, f32, Type::Int64});
    ub.fill(random, type);
    const int64_t bytes = sizeOf(type), base = bytes * random.between(0, 9);
    const Extent extent(random, 256 / bytes, Extent::Count, Extent::Bits);
    const bool scatters = random.chance();
    Strided dst(type, kDst), src(type, kA), &inOrder = scatters ? src : dst;
    if (extent.form != Extent::Count) inOrder.repeat = random.between(8, 20);
    // 37 and 701 have no common factor, so these offsets are distinct.
    for (int64_t i = 0; i < 640; ++i)
      ub.poke(kB + 4 * i, bytes * (scatters ? i * 37 % 701 : random.between(0, 700)), 4);
    const auto offsets = local<uint32_t>(kB, 0);
    const auto d = dst.tensor(), s = src.tensor();
    if (extent.form == Extent::Count)
      scatters ? Scatter(d, s, offsets, base, extent.number) : Gather(d, s, offsets, base, extent.number);
    else if (scatters) Scatter(d, s, offsets, base, extent.mask(), extent.repeats, src.repeat);
    else Gather(d, s, offsets, base, extent.mask(), extent.repeats, dst.repeat);
    extent.forEach([&](int64_t repeat, int64_t lane) {
      const auto chosen = base + static_cast<int64_t>(ub.bits(kB + 4 * (repeat * extent.lanes + lane), 4));
      ub.move(scatters ? kDst + chosen : dst.at(repeat, lane), scatters ? src.at(repeat, lane) : kA + chosen, bytes);
    });
  });
  const auto x = local<float>(256, 8);
  checkRaises(runKernel([&] { Gather(x, x, holding<uint32_t>(0, {0, 1}), 0, 2); }), Code::Misaligned,
              "Offsets count bytes, not elements.");
  checkRaises(runKernel([&] { Gather(local<float>(1024, 8), x, holding<uint32_t>(0, {0, 1U << 31}), 0, 2); }),
              Code::OutOfBounds, "Gather reads bytes 2147483904");
  checkRaises(runKernel([&] { Scatter(local<float>(512, 8), x, holding<uint32_t>(0, {4, 4}), 0, 2); }, "950"),
              Code::ParameterRange, "writes byte 4 of dst more than once");
  checkRaises(runKernel([&] { Scatter(x, x, holding<uint32_t>(0, {0}), 0, 1); }), Code::WrongChip,
              "the 910b has no Scatter");
}

TEST_CASE("Gatherb moves blocks, and Brcb fills them") {
  forTrials("910b", 30, [](ExpectedUb &ub, Random &random) {
    const Type type = random.oneOf({u16, u32});
    ub.fill(random, type);
    const int64_t bytes = sizeOf(type), perBlock = 32 / bytes, repeats = random.between(0, 5);
    Strided dst(type, kDst);
    const Strided src(type, kA);
    dst.block = random.between(1, 3), dst.repeat = random.between(8 * dst.block, 30);
    for (int64_t i = 0; i < 40; ++i) ub.poke(kB + 4 * i, 32 * random.between(0, 200), 4);
    const bool gathers = random.chance();
    if (gathers) Gatherb(dst.tensor(), src.tensor(), local<uint32_t>(kB, 0), repeats, {dst.block, dst.repeat});
    else Brcb(dst.tensor(), src.tensor(), repeats, {dst.block, dst.repeat});
    for (int64_t i = 0; i < repeats * 8 * perBlock; ++i) {
      const int64_t block = i / perBlock;
      ub.move(dst.at(block / 8, i % (8 * perBlock)),
              gathers ? src[i % perBlock] + static_cast<int64_t>(ub.bits(kB + 4 * block, 4)) : src[block], bytes);
    }
  });
}

TEST_CASE("GatherMask packs what a built-in or given pattern picks, and counts it") {
  forTrials("910b", 80, [](ExpectedUb &ub, Random &random) {
    const Type type = random.oneOf({u16, u32});
    ub.fill(random, type);
    for (int64_t i = 0; i < 64; ++i) ub.poke(kB + 8 * i, random.bits(), 8);
    const bool counts = random.chance();
    const int64_t bytes = sizeOf(type), lanes = counts ? random.between(1, 200) : 256 / bytes,
                  pattern = random.between(0, 9);
    Strided src(type, kA);
    const GatherMaskParams params{src.block = random.between(0, 3), random.between(0, 4),
                                  src.repeat = random.between(0, 30), random.between(0, 2)};
    const bool isBuiltIn = pattern >= 1 && pattern <= 7;
    uint64_t kept = 0, wanted = 0;
    if (isBuiltIn)
      GatherMask(Strided(type, kDst).tensor(), src.tensor(), pattern, counts, counts ? lanes : 0, params, kept);
    else
      GatherMask(Strided(type, kDst).tensor(), src.tensor(), Strided(type, kB).tensor(), counts, counts ? lanes : 0,
                 params, kept);
    for (int64_t i = 0; i < params.repeatTimes * lanes; ++i) {
      const int64_t repeat = i / lanes, lane = i % lanes;
      const bool picks = !isBuiltIn
                             ? (ub.bits(kB + 32 * repeat * params.src1RepeatStride + lane / 8, 1) >> lane % 8 & 1) != 0
                         : pattern <= 2 ? lane % 2 == pattern - 1
                                        : pattern == 7 || lane % 4 == pattern - 3;
      if (picks) ub.move(kDst + static_cast<int64_t>(wanted++) * bytes, src.at(repeat, lane), bytes);
    }
    CHECK(kept == wanted);
  });
}

TEST_CASE("CreateVecIndex numbers lanes by their place, also where the mask leaves gaps") {
  forTrials("910b", 30, [](ExpectedUb &ub, Random &random) {
    ub.fill(random, f32);
    const Extent extent(random, 64, Extent::Count, Extent::Bits);
    const Strided dst(random, extent, f32, kDst, true);
    if (extent.form == Extent::Count) CreateVecIndex(dst.tensor<float>(), -2.5F, extent.number);
    else CreateVecIndex(dst.tensor<float>(), -2.5F, extent.mask(), extent.repeats, dst.block, dst.repeat);
    extent.forEach([&](int64_t repeat, int64_t lane) {
      ub.set(f32, dst.at(repeat, lane), static_cast<double>(64 * repeat + lane) - 2.5);
    });
  });
}

TEST_CASE("Interleave and DeInterleave take elements in turn") {
  forTrials("950", 30, [](ExpectedUb &ub, Random &random) {
    const Type type = random.oneOf({Type::Int8, f16, f32, Type::Int64});
    ub.fill(random, type);
    const int64_t count = 2 * random.between(0, 200), form = random.between(0, 2);
    const Strided first(type, kDst), second(type, kC), a(type, kA), b(type, kB);
    if (form == 0) Interleave(first.tensor(), second.tensor(), a.tensor(), b.tensor(), count);
    if (form == 1) DeInterleave(first.tensor(), second.tensor(), a.tensor(), b.tensor(), count);
    if (form == 2) DeInterleave(first.tensor(), second.tensor(), a.tensor(), count);
    for (int64_t i = 0; i < (form == 2 ? 1 : 2) * count; ++i) {
      if (form == 0) ub.move((i < count ? first : second)[i % count], (i % 2 == 0 ? a : b)[i / 2], sizeOf(type));
      else ub.move((i % 2 == 0 ? first : second)[i / 2], (i < count ? a : b)[i % count], sizeOf(type));
    }
  });
}

TEST_CASE("Transpose turns a square in place, and moves channels last or first") {
  forTrials("910b", 30, [](ExpectedUb &ub, Random &random) {
    const bool isSquare = random.between(0, 3) == 0, toLast = random.chance();
    const Type type = isSquare ? f16 : random.oneOf({Type::Int8, f16, f32});
    ub.fill(random, type);
    const Strided dst(type, kDst), src(type, isSquare ? kDst : kA);
    const int64_t n = isSquare ? 1 : random.between(1, 2), c = isSquare ? 16 : random.between(1, 3),
                  plane = isSquare ? 16 : 32 * random.between(1, 3);
    if (isSquare) Transpose(dst.tensor(), src.tensor());
    else
      Transpose(dst.tensor(), src.tensor(), local<uint8_t>(kB, 0),
                {n, c, plane / 8, 8, toLast ? TransposeType::TRANSPOSE_NCHW2NHWC : TransposeType::TRANSPOSE_NHWC2NCHW});
    if (!isSquare) ub.spoil(kB, (toLast ? c + 2 : 2 * c + 1) * (sizeOf(type) == 1 ? 1024 : 512));
    for (int64_t nchw = 0; nchw < n * c * plane; ++nchw) {
      const int64_t nhwc = (nchw / (c * plane) * plane + nchw % plane) * c + nchw / plane % c;
      ub.move(dst[toLast ? nhwc : nchw], src[toLast ? nchw : nhwc], sizeOf(type));
    }
  });
}

TEST_CASE("TransDataTo5HD takes tensors or addresses, and one repeat starts a stride on") {
  forTrials("910b", 45, [](ExpectedUb &ub, Random &random) {
    const Type type = random.oneOf({Type::Int8, f16, f32});
    ub.fill(random, type);
    const int64_t bytes = sizeOf(type), form = random.between(0, 2), perBlock = bytes == 4 ? 8 : 16;
    const TransDataTo5HDParams params{random.chance(), random.chance(), random.between(0, 3), 32, random.between(0, 5)};
    LocalTensor<uint16_t> dst[16], src[16];
    uint64_t dstAddresses[16], srcAddresses[16];
    for (int i = 0; i < 16; ++i) {
      dstAddresses[i] = (dst[i] = Strided(type, kDst + 64 * (i * 5 % 16)).tensor()).GetPhyAddr();
      srcAddresses[i] = (src[i] = Strided(type, kA + 32 * random.between(0, 99)).tensor()).GetPhyAddr();
      ub.poke(kB + 8 * i, dstAddresses[i], 8);
      ub.poke(kC + 8 * i, srcAddresses[i], 8);
      if (form == 2) ub.bits(kB + 8 * i, 8), ub.bits(kC + 8 * i, 8);
    }
    const auto byAddress = [&](const auto &to, const auto &from) {
      bytes == 1   ? TransDataTo5HD<int8_t>(to, from, params)
      : bytes == 2 ? TransDataTo5HD<half>(to, from, params)
                   : TransDataTo5HD<float>(to, from, params);
    };
    if (form == 0) TransDataTo5HD(dst, src, params);
    if (form == 1) byAddress(dstAddresses, srcAddresses);
    if (form == 2) byAddress(local<uint64_t>(kB, 16), local<uint64_t>(kC, 16));
    for (int64_t repeat = 0; repeat < params.repeatTimes; ++repeat) {
      const int64_t step = 32 * (params.repeatTimes == 1 ? 1 : repeat);
      for (int64_t row = 0; row < 16; ++row) {
        for (int64_t column = 0; column < perBlock; ++column) {
          const int64_t place = column * 16 + row;
          ub.move(dst[place / perBlock].view.offset + step * params.dstRepStride + place % perBlock * bytes +
                      (bytes == 1 && params.dstHighHalf ? 16 : 0),
                  src[row].view.offset + step * params.srcRepStride + column * bytes +
                      (bytes == 1 && params.srcHighHalf ? 16 : 0),
                  bytes);
        }
      }
    }
  });
  const uint64_t wild[16]{uint64_t{1} << 20};
  checkRaises(runKernel([&] { TransDataTo5HD<half>(wild, wild, {}); }), Code::OutOfBounds,
              "an address that is not in UB");
}

TEST_CASE("Sort32 makes 8-byte records, and equal scores keep their order") {
  forTrials("910b", 12, [](ExpectedUb &ub, Random &random) {
    const Type type = random.oneOf({f16, f32});
    ub.fill(random, type, 0, ExpectedUb::kBytes, 12);
    for (int64_t i = 0; i < 128; ++i) ub.poke(kB + 4 * i, random.bits(), 4);
    const int64_t repeats = random.between(0, 4), bytes = sizeOf(type);
    const Strided scores(type, kA);
    Sort32(Strided(type, kDst).tensor(), scores.tensor(), local<uint32_t>(kB, 0), repeats);
    for (int64_t repeat = 0, at = kDst; repeat < repeats; ++repeat) {
      std::vector<int64_t> addresses(32);
      for (int64_t i = 0; i < 32; ++i) addresses[i] = scores[32 * repeat + i];
      for (const int64_t address : byScore(ub, type, addresses))
        ub.setBits(std::exchange(at, at + 8),
                   ub.bits(address, bytes) | ub.bits(kB + (address - kA) / bytes * 4, 4) << 32, 8);
    }
  });
}

TEST_CASE("MrgSort and MrgSort4 merge lists, repeat over them, and can stop at the end of one") {
  for (const std::string chip : {"310", "910b"}) {
    forTrials(chip, 40, [&](ExpectedUb &ub, Random &random) {
      const bool ofProposals = chip == "310", stops = !ofProposals && random.chance();
      const Type type = ofProposals ? f16 : random.oneOf({f16, f32});
      ub.fill(random, type);
      const int64_t record = ofProposals ? 16 : 8, scoreAt = ofProposals ? 8 : 0,
                    repeats = stops ? 1 : random.between(1, 3), lists = repeats > 1 ? 4 : random.between(2, 4);
      MrgSort4Info info;
      info.ifExhaustedSuspension = stops, info.validBit = (1 << lists) - 1, info.repeatTimes = repeats;
      std::array<int64_t, 5> starts{kA};
      for (int i = 0; i < 4; ++i) {
        info.elementLengths[i] =
            static_cast<uint16_t>(repeats > 1 && i > 0 ? info.elementLengths[0] : random.between(1, 30));
        starts[i + 1] = starts[i] + record * info.elementLengths[i];
      }
      const auto list = [&](int i) { return Strided(type, starts[i]).tensor(); };
      std::vector<std::vector<int64_t>> addresses(repeats);
      for (int64_t i = 0; i < repeats * lists; ++i) {
        for (int64_t k = 0, score = random.between(0, 20); k < info.elementLengths[i % lists];
             ++k, score -= random.between(0, 2)) {
          const int64_t at =
              addresses[i / lists].emplace_back(starts[i % lists] + i / lists * (starts[4] - kA) + k * record);
          ub.poke(at + scoreAt, plainType(type).encode(static_cast<double>(score)), sizeOf(type));
          ub.bits(at, 8), ub.bits(at + record - 8, 8);
        }
      }
      const MrgSortSrcList<uint16_t> sources{list(0), list(1), list(2), list(3)};
      ofProposals ? MrgSort4(Strided(type, kDst).tensor(), sources, info)
                  : MrgSort(Strided(type, kDst).tensor(), sources, info);
      std::array<uint16_t, 4> taken{}, reported{};
      for (int64_t repeat = 0, at = kDst; repeat < repeats; ++repeat) {
        for (const int64_t address : byScore(ub, type, addresses[repeat], scoreAt)) {
          for (int64_t word = 0; word < record; word += 8, at += 8) ub.move(at, address + word, 8);
          const auto from = std::ranges::upper_bound(starts, address) - starts.begin() - 1;
          if (stops && ++taken[from] == info.elementLengths[from]) break;
        }
      }
      if (stops) GetMrgSortResult(reported[0], reported[1], reported[2], reported[3]);
      CHECK(reported == taken);
    });
  }
  const auto x = local<float>(0, 64);
  const uint16_t lengths[4]{1, 2, 1, 1};
  checkRaises(runKernel([&] { MrgSort(x[32], {x, x, x, x}, {lengths, false, 5, 1}); }), Code::ParameterRange,
              "must be 3, 7 or 15");
  checkRaises(runKernel([&] { MrgSort(x[32], {x, x, x, x}, {lengths, false, 15, 2}); }), Code::ParameterRange,
              "so it merges once");
}

TEST_CASE("the 310 sorts proposals by their fifth field") {
  checkClean(runKernel(
      [] {
        const auto proposals = local<half>(1024, 128), sorted = local<half>(2048, 128),
                   labels = holding(0, sequence<half>(16));
        std::vector<half> scores(16);
        for (int i = 0; i < 16; ++i) scores[i] = i % 4;
        ProposalConcat(proposals, holding(32, scores), 1, 4);
        ProposalConcat(proposals, labels, 1, 5);
        RpSort16(sorted, proposals, 1);
        ProposalExtract(labels, sorted, 1, 5);
        CHECK(numbers(contents(labels)) == Numbers{3, 7, 11, 15, 2, 6, 10, 14, 1, 5, 9, 13, 0, 4, 8, 12});
      },
      "310"));
}
