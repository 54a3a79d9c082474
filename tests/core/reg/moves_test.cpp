#include "reg/registers.h"
#include "support/gallery.h"

using namespace aicore;
using namespace aicore::test;
using enum Reg::PostLiteral;
using Reg::LoadDist;
using Reg::MaskDist;
using Reg::StoreDist;

namespace {

constexpr int kBytes = 4096;
constexpr auto kBlocks = Reg::DataCopyMode::DATA_BLOCK_COPY;

/// Random UB beside a plain copy. A check also wants the footprints to be the bytes that the copy had written.
class Memory : public Observer {
public:
  Memory(Random &random, uint8_t *ub) : ub_(ub) {
    for (int i = 0; i < kBytes; ++i) ub[i] = plain_[i] = static_cast<uint8_t>(random.bits());
  }

  template <typename T> T *at(int index = 0) const { return reinterpret_cast<T *>(ub_) + index; }

  template <typename T> T get(int index) {
    std::fill_n(&touched[index * sizeof(T)], sizeof(T), true);
    T value;
    std::memcpy(&value, &plain_[index * sizeof(T)], sizeof(T));
    return value;
  }

  template <typename T> void set(int index, T value) {
    std::fill_n(&touched[index * sizeof(T)], sizeof(T), true);
    std::memcpy(&plain_[index * sizeof(T)], &value, sizeof(T));
  }

  void check(std::string_view what) {
    checkBytes(what, ub_, plain_.data(), kBytes);
    INFO("the footprints");
    checkBytes(what, issued_.data(), touched.data(), kBytes);
    issued_ = touched = {};
  }

  void onInstruction(const Instruction &instruction) override {
    const auto mark = [&](int64_t offset, int64_t bytes) { std::fill_n(&issued_.at(offset), bytes, true); };
    CHECK(instruction.pipe == Pipe::V);
    for (const Footprint &read : instruction.reads) read.forEachRun(mark);
    for (const Write &write : instruction.writes) write.footprint.forEachRun(mark);
  }

  std::array<bool, kBytes> touched{};

private:
  uint8_t *ub_;
  std::array<uint8_t, kBytes> plain_;
  std::array<bool, kBytes> issued_{};
};

void forMemories(const std::function<void(Random &, Memory &)> &body) {
  for (uint64_t seed = 1; seed <= 8; ++seed) {
    CAPTURE(seed);
    Random random(seed);
    std::optional<Memory> memory;
    checkClean(runRegisters([&](uint8_t *ub) {
      Session::current().machine.stream.subscribe(memory.emplace(random, ub));
      body(random, *memory);
    }));
  }
}

/// `source(lane)` is the element that the lane gets, or -1 for a zero.
template <typename T, LoadDist dist> void checkLoad(Memory &memory, int start, int (*source)(int), int span = 0) {
  CAPTURE(static_cast<int>(dist));
  Reg::RegTensor<T> tensor;
  Reg::LoadAlign<T, dist>(tensor, memory.at<T>(start));
  checkLanes("LoadAlign", tensor, [&](int i) { return source(i) < 0 ? 0 : memory.get<T>(start + source(i)); });
  for (int i = 0; i < span; ++i) memory.get<T>(start + i);
  memory.check("LoadAlign");
}

template <typename T, StoreDist dist, typename Stored = T> void checkStore(Random &random, Memory &memory) {
  CAPTURE(static_cast<int>(dist));
  Operands<T> o(random);
  Reg::StoreAlign<T, dist>(memory.at<T>(64), o.a, o.mask);
  for (int i = 0; i < kLanes<T>; ++i) {
    if (o.on(i)) memory.set<Stored>(64 * sizeof(T) / sizeof(Stored) + i, o.x[i]);
  }
  memory.check("StoreAlign");
}

template <typename T, LoadDist load, StoreDist first, StoreDist woven> void checkPairs(Random &random, Memory &memory) {
  Operands<T> o(random);
  Reg::StoreAlign<T, first>(memory.at<T>(3), o.a, o.mask);
  memory.set(3, o.x[0]);
  memory.check("the first element");
  Reg::StoreAlign<T, woven>(memory.at<T>(), o.a, o.b, o.mask);
  for (int i = 0; i < 2 * kLanes<T>; ++i) memory.set(i, (i % 2 == 0 ? o.x : o.y)[i / 2]);
  memory.check("an interleaving store");
  Reg::LoadAlign<T, load>(o.a, o.b, memory.at<T>(32));
  checkLanes("even elements", o.a, [&](int i) { return memory.get<T>(32 + 2 * i); });
  checkLanes("odd elements", o.b, [&](int i) { return memory.get<T>(33 + 2 * i); });
  memory.check("a load of two registers");
}

template <typename T> T *as(uint8_t *ub) { return reinterpret_cast<T *>(ub); }

} // namespace

TEST_CASE("each distribution of an aligned load or store") {
  forMemories([](Random &random, Memory &memory) {
    using enum LoadDist;
    checkLoad<uint64_t, DIST_NORM>(memory, 4, [](int i) { return i; });
    checkLoad<uint8_t, DIST_BRC_B8>(memory, 3, [](int) { return 0; });
    checkLoad<uint16_t, DIST_BRC_B16>(memory, 3, [](int) { return 0; });
    checkLoad<uint32_t, DIST_BRC_B32>(memory, 3, [](int) { return 0; });
    checkLoad<uint8_t, DIST_US_B8>(memory, 32, [](int i) { return i / 2; });
    checkLoad<uint16_t, DIST_US_B16>(memory, 16, [](int i) { return i / 2; });
    checkLoad<uint8_t, DIST_DS_B8>(memory, 32, [](int i) { return 2 * i; }, 512);
    checkLoad<uint16_t, DIST_DS_B16>(memory, 16, [](int i) { return 2 * i; }, 256);
    checkLoad<uint8_t, DIST_UNPACK_B8>(memory, 32, [](int i) { return i % 2 == 0 ? i / 2 : -1; });
    checkLoad<uint16_t, DIST_UNPACK_B16>(memory, 16, [](int i) { return i % 2 == 0 ? i / 2 : -1; });
    checkLoad<uint32_t, DIST_UNPACK_B32>(memory, 8, [](int i) { return i % 2 == 0 ? i / 2 : -1; });
    checkLoad<uint8_t, DIST_UNPACK4_B8>(memory, 32, [](int i) { return i % 4 == 0 ? i / 4 : -1; });
    checkLoad<uint16_t, DIST_BLK>(memory, 16, [](int i) { return i % 16; });
    checkLoad<uint16_t, DIST_E2B_B16>(memory, 8, [](int i) { return i / 16; });
    checkLoad<uint32_t, DIST_E2B_B32>(memory, 8, [](int i) { return i / 8; });

    checkStore<uint64_t, StoreDist::DIST_NORM>(random, memory);
    checkStore<uint8_t, StoreDist::DIST_NORM_B8>(random, memory);
    checkStore<uint16_t, StoreDist::DIST_NORM_B16>(random, memory);
    checkStore<uint32_t, StoreDist::DIST_NORM_B32>(random, memory);
    checkStore<uint16_t, StoreDist::DIST_PACK_B16, uint8_t>(random, memory);
    checkStore<uint32_t, StoreDist::DIST_PACK_B32, uint16_t>(random, memory);
    checkStore<uint64_t, StoreDist::DIST_PACK_B64, uint32_t>(random, memory);
    checkStore<uint32_t, StoreDist::DIST_PACK4_B32, uint8_t>(random, memory);
    checkPairs<uint8_t, DIST_DINTLV_B8, StoreDist::DIST_FIRST_ELEMENT_B8, StoreDist::DIST_INTLV_B8>(random, memory);
    checkPairs<uint16_t, DIST_DINTLV_B16, StoreDist::DIST_FIRST_ELEMENT_B16, StoreDist::DIST_INTLV_B16>(random, memory);
    checkPairs<uint32_t, DIST_DINTLV_B32, StoreDist::DIST_FIRST_ELEMENT_B32, StoreDist::DIST_INTLV_B32>(random, memory);
  });
}

TEST_CASE("address registers of one to four axes, and updated pointers, count elements") {
  forMemories([](Random &random, Memory &memory) {
    Operands<uint16_t> o(random);
    std::array<int, 4> i, s;
    for (int &index : i) index = random.between(0, 4);
    for (int &stride : s) stride = 16 * random.between(0, 6);
    const std::array addresses{Reg::CreateAddrReg<uint16_t>(i[0], s[0]),
                               Reg::CreateAddrReg<uint16_t>(i[0], s[0], i[1], s[1]),
                               Reg::CreateAddrReg<uint16_t>(i[0], s[0], i[1], s[1], i[2], s[2]),
                               Reg::CreateAddrReg<uint16_t>(i[0], s[0], i[1], s[1], i[2], s[2], i[3], s[3])};
    for (int axis = 0, offset = 0; axis < 4; ++axis) {
      offset += i[axis] * s[axis];
      Reg::LoadAlign(o.dst, memory.at<uint16_t>(), addresses[axis]);
      checkLanes("an AddrReg", o.dst, [&](int lane) { return memory.get<uint16_t>(offset + lane); });
    }
    uint16_t *from = memory.at<uint16_t>(), *to = memory.at<uint16_t>(1024);
    AscendC::MicroAPI::DataCopy<uint16_t, POST_MODE_UPDATE>(o.dst, from, 48);
    Reg::StoreAlign<uint16_t, POST_MODE_UPDATE>(to, o.dst, -16, o.mask);
    CHECK(from == memory.at<uint16_t>(48));
    CHECK(to == memory.at<uint16_t>(1008));
    for (int lane = 0; lane < 128; ++lane) {
      if (const auto value = memory.get<uint16_t>(lane); o.on(lane)) memory.set(1024 + lane, value);
    }
    memory.check("updated pointers");
  });
}

TEST_CASE("a mask moves to and from UB as packed bits") {
  forMemories([](Random &random, Memory &memory) {
    const auto bit = [&](int start, int index) {
      return (memory.get<uint8_t>(start + index / 8) >> index % 8 & 1) != 0;
    };
    Reg::MaskReg mask = Reg::CreateMask<float>();
    for (uint16_t i = 0; i < 3; ++i) {
      const Reg::AddrReg address = Reg::CreateAddrReg<float>(i, 64);
      Reg::LoadAlign(mask, memory.at<float>(), address);
      Reg::StoreAlign(memory.at<float>(512), mask, address);
      for (int byte = 256 * i; byte < 256 * i + 32; ++byte) memory.set(2048 + byte, memory.get<uint8_t>(byte));
    }
    memory.check("32 bytes a turn");
    float *from = memory.at<float>(4);
    Reg::LoadAlign<float, POST_MODE_UPDATE, MaskDist::DIST_US>(mask, from, 16);
    checkBits("DIST_US", mask, [&](int i) { return bit(16, i / 2); });
    Reg::LoadAlign<float, MaskDist::DIST_DS>(mask, from);
    checkBits("DIST_DS", mask, [&](int i) { return bit(32, 2 * i); });

    const Bits bits = randomBits(random);
    const auto expect = [&](int start, int step) {
      for (int byte = 0; byte < 32 / step; ++byte) {
        int packed = 0;
        for (int i = 0; i < 8; ++i) packed |= bits[(8 * byte + i) * step] << i;
        memory.set<uint8_t>(start + byte, packed);
      }
    };
    mask = maskOf(bits);
    Reg::StoreAlign<uint8_t, MaskDist::DIST_PACK>(memory.at<uint8_t>(208), mask);
    expect(208, 2);
    Reg::UnalignRegForStore unaligned;
    float *to = memory.at<float>(102);
    for (int turn = 0; turn < 3; ++turn) {
      Reg::StoreUnAlign(to, mask, unaligned);
      expect(408 + 8 * turn, 4);
    }
    Reg::StoreUnAlignPost(to, unaligned, 0);
    memory.check("packed masks");
  });
}

TEST_CASE("strided blocks, gathers and scatters touch only what their masks choose") {
  forMemories([](Random &random, Memory &memory) {
    Operands<uint32_t> o(random);
    for (int bit = 64; bit < 96; ++bit) o.bits[bit] = false;
    o.mask = maskOf(o.bits);
    const int stride = random.between(1, 5);
    uint32_t *base = memory.at<uint32_t>();
    Reg::LoadAlign<uint32_t, kBlocks, POST_MODE_NORMAL>(o.dst, base, stride - 1, 3, o.mask);
    checkLanes("blocks", o.dst,
               [&](int i) { return i / 8 == 2 ? 0 : memory.get<uint32_t>(24 + i / 8 * 8 * (stride - 1) + i % 8); });
    Reg::StoreAlign<uint32_t, kBlocks, POST_MODE_UPDATE>(base, o.a, stride, 2, o.mask);
    CHECK(base == memory.at<uint32_t>(16));
    for (int i = 0; i < 64; ++i) {
      if (o.on(i)) memory.set(i / 8 * 8 * stride + i % 8, o.x[i]);
    }
    memory.check("blocks");

    Values<uint32_t> index, offset;
    for (int i = 0; i < 64; ++i) offset[i] = 32 * (index[i] = o.on(i) ? (i * 37 + stride) % 101 : 1 << 24);
    auto indices = holding<uint32_t>(index), offsets = holding<uint32_t>(offset);
    Reg::Gather(o.dst, base, indices, o.mask);
    o.check("Gather", [&](int i) { return memory.get<uint32_t>(16 + index[i]); });
    memory.check("Gather");
    Reg::GatherB(o.dst, base, offsets, o.mask);
    checkLanes("GatherB", o.dst,
               [&](int i) { return o.on(i / 8) ? memory.get<uint32_t>(16 + 8 * index[i / 8] + i % 8) : o.old[i]; });
    memory.check("GatherB");
    Reg::Scatter(base, o.b, indices, o.mask);
    for (int i = 0; i < 64; ++i) {
      if (o.on(i)) memory.set(16 + index[i], o.y[i]);
    }
    memory.check("Scatter");

    Operands<int16_t> wide(random);
    Operands<int8_t> bytes(random);
    Values<uint16_t> place;
    for (int i = 0; i < 128; ++i) place[i] = (i * 89 + stride) % 1009;
    auto places = holding<uint16_t>(place);
    Reg::Gather(wide.dst, memory.at<int8_t>(), places, wide.mask);
    wide.check("Gather of bytes", [&](int i) { return memory.get<uint8_t>(place[i]); });
    Reg::Scatter(memory.at<int8_t>(2048), bytes.a, places, bytes.mask);
    for (int i = 0; i < 128; ++i) {
      if (bytes.on(2 * i)) memory.set(2048 + place[i], bytes.x[2 * i]);
    }
    memory.check("bytes");
  });
}

TEST_CASE("unaligned runs copy any number of elements between any two places") {
  forMemories([](Random &random, Memory &memory) {
    int from = random.between(0, 40), to = random.between(1024, 1064);
    uint16_t *src = memory.at<uint16_t>(from), *dst = memory.at<uint16_t>(to);
    Reg::RegTensor<uint16_t> data;
    Reg::UnalignRegForLoad reader;
    Reg::UnalignRegForStore writer;
    const auto expect = [&](int count) {
      checkLanes("an unaligned load", data, [&](int i) { return memory.get<uint16_t>(from + i); });
      for (int i = 0; i < count; ++i) memory.set(to++, memory.get<uint16_t>(from++));
    };
    Reg::LoadUnAlignPre(reader, src);
    for (int turn = 0; turn < 5; ++turn) {
      const int count = random.chance() ? random.between(0, 9) : random.between(100, 128);
      Reg::LoadUnAlign(data, reader, src, count);
      Reg::StoreUnAlign(dst, data, writer, count);
      expect(count);
    }
    Reg::StoreUnAlignPost(dst, writer, 0);
    memory.check("updated pointers");

    Reg::AddrReg address;
    for (uint16_t turn = 0; turn < 2; ++turn) {
      address = Reg::CreateAddrReg<uint16_t>(turn, 128);
      Reg::LoadUnAlignPre(reader, src, address);
      Reg::LoadUnAlign(data, reader, src, address, 0);
      Reg::StoreUnAlign(dst, data, writer, address);
      expect(128);
    }
    Reg::StoreUnAlignPost(dst, writer, address);
    memory.check("an AddrReg");

    Reg::Load(data, memory.at<uint16_t>(from));
    Reg::Store(memory.at<uint16_t>(to), data, 5);
    expect(5);
    memory.check("Load and Store");

    Reg::ClearSpr<AscendC::SpecialPurposeReg::AR>();
    for (int turn = 0, next = 3; turn < 4; ++turn) {
      Operands<uint16_t> o(random);
      Reg::Squeeze<uint16_t, Reg::GatherMaskMode::STORE_REG>(o.dst, o.a, o.mask);
      Reg::StoreUnAlign(memory.at<uint16_t>(3), o.dst, writer);
      for (int i = 0; i < 128; ++i) {
        if (o.on(i)) memory.set(next++, o.x[i]);
      }
    }
    Reg::StoreUnAlignPost(memory.at<uint16_t>(3), writer);
    memory.check("Squeeze");
  });
}

TEST_CASE("a move that the chip would get wrong names its cause") {
  Random random(1);
  Operands<float> o(random);
  Reg::MaskReg all = maskOf([] {
    Bits bits;
    bits.fill(true);
    return bits;
  }());
  checkFails(Code::Misaligned, "starts at byte 4 of UB", [&](uint8_t *ub) { Reg::LoadAlign(o.a, as<float>(ub) + 1); });
  checkFails(Code::Misaligned, "offset of 40 bytes",
             [&](uint8_t *ub) { Reg::LoadAlign(o.a, as<float>(ub), Reg::CreateAddrReg<float>(1, 10)); });
  checkFails(Code::OutOfBounds, "writes bytes 262112..262367",
             [&](uint8_t *ub) { Reg::StoreAlign(as<float>(ub + 262112), o.a, all); });
  checkFails(Code::OutOfBounds, "reads bytes -32..",
             [&](uint8_t *ub) { Reg::LoadAlign(o.a, as<float>(ub), Reg::CreateAddrReg<float>(1, -8)); });
  checkFails(Code::OutOfBounds, "does not point into", [&](uint8_t *) { Reg::LoadAlign(o.a, o.x.data()); });
  checkFails(Code::WrongType, "pointer to half but a register of float",
             [&](uint8_t *ub) { Reg::LoadAlign(o.a, as<half>(ub)); });
  checkFails(Code::ParameterRange, "needs two registers",
             [&](uint8_t *ub) { Reg::LoadAlign<float, LoadDist::DIST_DINTLV_B32>(o.a, as<float>(ub)); });
  checkFails(Code::ParameterRange, "is 65", [&](uint8_t *ub) { Reg::Store(as<float>(ub), o.a, 65); });
  checkFails(Code::Uninitialized, "AddrReg", [&](uint8_t *ub) { Reg::LoadAlign(o.a, as<float>(ub), Reg::AddrReg()); });
  checkFails(Code::ParameterRange, "no LocalMemBar",
             [](uint8_t *) { Reg::LocalMemBar<Reg::MemType::VEC_LOAD, Reg::MemType::VEC_LOAD>(); });
  checkFails(Code::OperandOverlap, "different values to element 0", [&](uint8_t *ub) {
    auto zeros = holding<uint32_t>({});
    Reg::Scatter(as<float>(ub), o.a, zeros, all);
  });
  checkFails(Code::Uninitialized, "does not hold that block", [&](uint8_t *ub) {
    Reg::UnalignRegForLoad reader;
    Reg::LoadUnAlignPre(reader, as<float>(ub) + 1);
    Reg::LoadUnAlign(o.a, reader, as<float>(ub) + 9);
  });
  checkFails(Code::StateLeak, "last 8 bytes of Reg::StoreUnAlign never reach UB", [&](uint8_t *ub) {
    Reg::UnalignRegForStore writer;
    float *dst = as<float>(ub);
    Reg::StoreUnAlign(dst, o.a, writer, 10);
  });
  checkFails(Code::StateLeak, "holds the 8 bytes before byte 40", [&](uint8_t *ub) {
    Reg::UnalignRegForStore writer;
    for (float *dst : {as<float>(ub), as<float>(ub) + 16}) Reg::StoreUnAlign(dst, o.a, writer, 10);
  });
  checkFails(Code::StateLeak, "must alternate", [&](uint8_t *) {
    Reg::ClearSpr<AscendC::SpecialPurposeReg::AR>();
    for (int turn = 0; turn < 2; ++turn) Reg::Squeeze<float, Reg::GatherMaskMode::STORE_REG>(o.dst, o.a, all);
  });
  checkRaises(runHost(
                  [&] {
                    float *gm = global(std::vector<float>(64)).GetPhyAddr();
                    launch([&] {
                      __VEC_SCOPE__ { Reg::LoadAlign(o.a, gm); }
                    });
                  },
                  "950"),
              Code::WrongPosition, "points to GM");
}

TEST_CASE("a load may run past its buffer, but a store may not") {
  const auto copy = [](uint32_t count) {
    return runKernel(
        [&] {
          AscendC::TPipe pipe;
          AscendC::TBuf<Position::VECCALC> buffer;
          pipe.InitBuffer(buffer, 40 * sizeof(float));
          float *data = contents(buffer.Get<float>()).data();
          __VEC_SCOPE__ {
            Reg::RegTensor<float> tensor;
            Reg::MaskReg mask = Reg::UpdateMask<float>(count);
            Reg::LoadAlign(tensor, data);
            Reg::StoreAlign(data, tensor, mask);
          }
        },
        "950");
  };
  checkClean(copy(40));
  checkRaises(copy(41), Code::OutOfBounds, "writes elements 0..40 of the buffer");
}

TEST_CASE("eight address registers may be in use at once") {
  const auto use = [](int count, bool inOneLoop) {
    return runRegisters([=](uint8_t *ub) {
      Reg::RegTensor<uint8_t> data;
      for (int step = 0; step < 3 * count; ++step) {
        const int which = inOneLoop ? step % count : step / 3, turn = inOneLoop ? step / count : step % 3;
        Reg::LoadAlign(data, ub, Reg::CreateAddrReg<uint8_t>(turn, 32 * which));
      }
    });
  };
  checkClean(use(8, true));
  checkClean(use(20, false));
  checkRaises(use(9, true), Code::Limit, "needs 9 AddrReg registers at once");
  checkFails(Code::Limit, "needs 5 UnalignRegForLoad", [](uint8_t *ub) {
    Reg::RegTensor<uint8_t> data;
    std::array<Reg::UnalignRegForLoad, 5> readers;
    for (auto &reader : readers) Reg::LoadUnAlignPre(reader, ub);
    for (auto &reader : readers) Reg::LoadUnAlign(data, reader, ub);
  });
}

TEST_CASE("the register kernels of the gallery match their references") {
  checkMatches(runGallery("addr_reg", "addr_reg"));
  checkMatches(runGallery("addr_reg", "addr_reg", {{"outer", "1"}, {"middle", "33"}, {"inner", "8"}}));
  checkRaises(runGallery("addr_reg", "addr_reg", {{"inner", "100"}, {"outer", "2"}}), Code::Misaligned,
              "offset of 400 bytes");
  for (const char *columns : {"1", "63", "64", "65", "300", "15000"})
    checkMatches(runGallery("reg_softmax", "reg_softmax", {{"rows", "5"}, {"columns", columns}}));
}
