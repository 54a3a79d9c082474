// A plain copy of UB on which a test works out what one call should do. It then checks the bytes, that the footprints
// name exactly what was read and written, and that each lane map names the right sources.
#pragma once

#include <cstring>
#include <set>

#include "../numeric/plain_convert.h"
#include "support/device.h"
#include "support/random.h"

namespace aicore::test {

/// A mask in one of its forms, with the lanes that it should select.
struct Extent {
  enum Form : uint8_t { Count, Length, Bits, Counter } form;
  int64_t lanes, repeats = 0, number = 0;
  uint64_t bits[2]{};

  /// `step` is what counts and lengths are multiples of.
  Extent(Random &random, int64_t lanes, Form firstForm = Count, Form lastForm = Counter, int64_t step = 1)
      : form(static_cast<Form>(random.between(firstForm, lastForm))), lanes(lanes), repeats(random.between(0, 5)) {
    number = random.between(0, (form == Length ? lanes : 5 * lanes) / step) * step;
    if (form == Length && random.chance()) number = lanes;
    for (uint64_t &word : bits) {
      word = random.bits() & (random.chance() ? ~uint64_t{0} : 0x00ffff0000ff00ff);
      if (step == 2) word = (word & 0x5555555555555555) * 3;
    }
    if (form == Counter) AscendC::SetMaskCount();
    else AscendC::SetMaskNorm();
  }

  sdk::Mask mask() const { return form == Bits ? sdk::Mask(bits) : sdk::Mask(number); }

  bool has(int64_t repeat, int64_t lane) const {
    if (form == Count || form == Counter) return repeat * lanes + lane < number;
    return repeat < repeats && (form == Length ? lane < number : (bits[lane / 64] >> lane % 64 & 1) != 0);
  }
  int64_t allRepeats() const { return form == Count || form == Counter ? (number + lanes - 1) / lanes : repeats; }

  void forEach(const std::function<void(int64_t repeat, int64_t lane)> &visit) const {
    for (int64_t i = 0; i < allRepeats() * lanes; ++i) {
      if (has(i / lanes, i % lanes)) visit(i / lanes, i % lanes);
    }
  }
};

/// An operand of any type under one C++ type, so that the tests instantiate each template once.
struct Strided {
  Type type;
  int64_t address, block = 1, repeat = 8;

  /// Dense for a count. Otherwise the strides are seeded, and those of a destination never fold it onto itself.
  Strided(Random &random, const Extent &extent, Type type, int64_t address, bool isDst = false)
      : type(type), address(address) {
    repeat = extent.lanes * plainType(type).bits / 256;
    if (extent.form == Extent::Count || random.chance()) return;
    block = random.between(isDst ? 1 : 0, 3);
    repeat = random.between(isDst ? 8 * block : 0, 30);
  }
  Strided(Type type, int64_t address) : type(type), address(address) {}

  template <typename T = uint16_t> AscendC::LocalTensor<T> tensor() const {
    AscendC::LocalTensor<T> made = local<T>(address, 0);
    made.view.type = type;
    made.view.elementBytes = static_cast<uint16_t>(sizeOf(type));
    return made;
  }

  int64_t at(int64_t repeatIndex, int64_t lane) const {
    const int64_t byte = lane * plainType(type).bits / 8;
    return address + (repeatIndex * repeat + byte / 32 * block) * 32 + byte % 32;
  }
  int64_t operator[](int64_t index) const { return address + index * sizeOf(type); }
};

class ExpectedUb final : public Observer {
public:
  /// Four operands of 8 KB each.
  static constexpr int64_t kDst = 0, kA = 8192, kB = 16384, kC = 24576, kBytes = 32768;

  ExpectedUb() { Session::current().machine.stream.subscribe(*this); }
  ExpectedUb(const ExpectedUb &) = delete;
  ExpectedUb &operator=(const ExpectedUb &) = delete;

  /// Starts a trial. Real numbers are multiples of 1/8, and integers within +-`range`.
  void fill(Random &random, Type type, int64_t address = 0, int64_t bytes = kBytes, int64_t range = 99) {
    ub_ = contents(local<uint8_t>(0, kBytes)).data();
    const PlainType plain = plainType(type);
    std::array<uint64_t, 61> codes{};
    for (uint64_t &code : codes)
      code = plain.encode(static_cast<double>(random.between(-range, range)) / (plain.isReal() ? 8 : 1)) |
             (plain.bits == 4 ? random.bits() << 4 : 0);
    for (int64_t at = address; at < address + bytes; at += sizeOf(type))
      std::memcpy(ub_ + at, &codes[random.bits() % codes.size()], sizeOf(type));
    restart();
  }
  /// Sets up an operand.
  void poke(int64_t address, uint64_t bits, int64_t bytes) {
    for (uint8_t *memory : {ub_, before_.data(), after_.data()}) std::memcpy(memory + address, &bits, bytes);
  }
  void restart() {
    before_.assign(ub_, ub_ + kBytes);
    after_ = before_;
    wanted_.assign(kBytes, 0);
    seen_.assign(kBytes, 0);
    moves_.clear();
    sources_.clear();
  }

  uint64_t bits(int64_t address, int64_t bytes) {
    uint64_t value = 0;
    std::memcpy(&value, &before_.at(address), bytes);
    mark(wanted_, address, bytes, kRead);
    return value;
  }
  void setBits(int64_t address, uint64_t value, int64_t bytes) {
    std::memcpy(&after_.at(address), &value, bytes);
    mark(wanted_, address, bytes, kWritten);
  }
  double get(Type type, int64_t address) {
    return static_cast<double>(plainType(type).decode(bits(address, sizeOf(type))));
  }
  void set(Type type, int64_t address, double value) { setBits(address, plainType(type).encode(value), sizeOf(type)); }
  void move(int64_t to, int64_t from, int64_t bytes) {
    setBits(to, bits(from, bytes), bytes);
    moves_.emplace_back(to, from);
  }
  void spoil(int64_t address, int64_t bytes) {
    for (int64_t i = 0; i < bytes; ++i) setBits(address + i, 0xff, 1);
  }

  void verify() {
    const auto firstDifference = [](const auto &a, const auto &b) {
      return std::ranges::mismatch(a, b).in1 - a.begin();
    };
    REQUIRE(firstDifference(after_, std::span(ub_, kBytes)) == kBytes);
    REQUIRE(firstDifference(wanted_, seen_) == kBytes);
    if (!sources_.empty())
      REQUIRE(std::ranges::all_of(moves_, [&](const auto &move) { return sources_.contains(move); }));
  }

  void onInstruction(const Instruction &instruction) override {
    if (seen_.empty()) return;
    for (const Footprint &read : instruction.reads) {
      if (read.space == Space::UB)
        read.forEachRun([&](int64_t offset, int64_t bytes) { mark(seen_, offset, bytes, kRead); });
    }
    for (const Write &write : instruction.writes) {
      if (write.footprint.space != Space::UB) continue;
      write.footprint.forEachRun([&](int64_t offset, int64_t bytes) {
        mark(seen_, offset, bytes, kWritten);
        for (int64_t lane = offset;
             write.lanes != nullptr && write.origin == LaneOrigin::Rearranged && lane < offset + bytes;
             lane += sizeOf(instruction.type)) {
          std::vector<SourceBytes> sources;
          write.lanes->sourcesOf(lane, sources);
          for (const SourceBytes &source : sources) sources_.emplace(lane, source.bytes.begin);
        }
      });
    }
  }

private:
  static constexpr uint8_t kRead = 1, kWritten = 2;

  uint8_t *ub_ = nullptr;
  std::vector<uint8_t> before_, after_, wanted_, seen_;
  std::vector<std::pair<int64_t, int64_t>> moves_;
  std::set<std::pair<int64_t, int64_t>> sources_;

  static void mark(std::vector<uint8_t> &marks, int64_t address, int64_t bytes, uint8_t kind) {
    for (int64_t i = 0; i < bytes; ++i) marks.at(address + i) |= kind;
  }
};

/// Runs seeded trials in one kernel, and verifies each.
inline void forTrials(const std::string &chip, int count, const std::function<void(ExpectedUb &, Random &)> &trial) {
  std::optional<ExpectedUb> ub;
  Random random(7);
  Report report = runKernel(
      [&] {
        ub.emplace();
        for (int index = 0; index < count; ++index) {
          INFO("trial ", index, " on the ", chip);
          trial(*ub, random);
          ub->verify();
        }
      },
      chip);
  // The trials also draw empty calls and any strides, whose results they verify although the manual warns of them.
  std::erase_if(report.diagnostics, [](const Diagnostic &each) {
    const std::string message = each.message.english();
    return message.find("has no lane to compute") != std::string::npos ||
           message.find("for dst of MulCast") != std::string::npos;
  });
  checkClean(report);
}

/// Rounds to the type and back.
inline double inType(Type type, double value) {
  return static_cast<double>(plainType(type).decode(plainType(type).encode(value)));
}

/// A tensor that holds the values.
template <typename T> AscendC::LocalTensor<T> holding(int64_t address, const std::vector<T> &values) {
  const auto tensor = local<T>(address, static_cast<int64_t>(values.size()));
  std::ranges::copy(values, contents(tensor).begin());
  return tensor;
}

using Numbers = std::vector<double>;
inline constexpr int64_t kDst = ExpectedUb::kDst, kA = ExpectedUb::kA, kB = ExpectedUb::kB, kC = ExpectedUb::kC;

} // namespace aicore::test
