#include "support/device.h"
#include "support/random.h"

using namespace aicore;
using namespace aicore::test;
using namespace AscendC;

namespace {

std::vector<int64_t> plainBytes(const Footprint &footprint) {
  std::vector<int64_t> offsets;
  const auto &[first, second, third, fourth] = footprint.axes;
  for (int64_t i = 0; i < first.count * second.count * third.count * fourth.count; ++i) {
    const int64_t run = i % first.count, row = i / first.count;
    const int64_t start = footprint.base + run * first.stride + row % second.count * second.stride +
                          row / second.count % third.count * third.stride +
                          row / second.count / third.count * fourth.stride;
    for (int64_t byte = 0; byte < footprint.runBytes; ++byte) {
      const int64_t lane = footprint.maskedLaneBytes != 0 ? (run * 32 + byte) / footprint.maskedLaneBytes : 0;
      if (footprint.maskedLaneBytes == 0 ||
          ((lane < 64 ? footprint.mask.low : footprint.mask.high) >> lane % 64 & 1) != 0)
        offsets.push_back(start + byte);
    }
  }
  return offsets;
}

Footprint randomFootprint(Random &random) {
  Footprint footprint{.base = random.between(0, 999), .runBytes = random.between(0, 40)};
  for (Axis &axis : footprint.axes) axis = {random.between(1, 3), random.between(0, 300)};
  if (random.chance()) {
    footprint.maskedLaneBytes = random.oneOf<uint8_t>({2, 4});
    footprint.runBytes = 32;
    footprint.axes[0].count = 8;
    footprint.mask = LaneMask{random.bits(), random.bits()} & LaneMask::firstLanes(random.between(0, 128));
  }
  return footprint;
}

/// Each instruction as "api pipe line: reads > writes".
class Recorder : public Observer {
public:
  std::vector<std::string> lines;
  std::vector<EventToken> events;

  void onInstruction(const Instruction &instruction) override {
    const auto describe = [](const Footprint &each) {
      return " " + std::string(nameOf(each.space)) + std::to_string(each.extent().begin) + "-" +
             std::to_string(each.extent().end);
    };
    std::string line =
        Session::current().machine.sites[instruction.site].api + " " + std::string(nameOf(instruction.pipe));
    for (const Footprint &read : instruction.reads) line += describe(read);
    for (const Write &write : instruction.writes) line += " >" + describe(write.footprint);
    lines.push_back(line);
    if (instruction.kind() == InstructionKind::Set || instruction.kind() == InstructionKind::Wait)
      events.push_back(instruction.event);
  }
};

} // namespace

TEST_CASE("a footprint's runs, extent and size agree with a walk over every byte") {
  Random random(3);
  for (int trial = 0; trial < 1000; ++trial) {
    const Footprint footprint = randomFootprint(random);
    const std::vector<int64_t> wanted = plainBytes(footprint);
    std::vector<int64_t> walked;
    footprint.forEachRun([&](int64_t offset, int64_t bytes) {
      for (int64_t i = 0; i < bytes; ++i) walked.push_back(offset + i);
    });
    REQUIRE(walked == wanted);
    REQUIRE(footprint.bytes() == static_cast<int64_t>(wanted.size()));
    REQUIRE(footprint.extent().begin == (wanted.empty() ? 0 : std::ranges::min(wanted)));
    REQUIRE(footprint.extent().end == (wanted.empty() ? 0 : std::ranges::max(wanted) + 1));
  }
}

TEST_CASE("a queue's hand-overs are events between the pipes of its position") {
  Recorder recorder;
  checkClean(runHost([&] {
    Session::current().machine.stream.subscribe(recorder);
    const auto in = global(sequence<float>(64));
    launch([&] {
      TPipe pipe;
      TQue<TPosition::VECIN, 1> queue;
      pipe.InitBuffer(queue, 1, 128);
      auto x = queue.AllocTensor<float>();
      DataCopy(x, in[8], 16);
      queue.EnQue(x);
      x = queue.DeQue<float>();
      Adds(x[16], x, 1.0F, 3);
      queue.FreeTensor(x);
      queue.AllocTensor<float>();
    });
  }));
  CHECK(recorder.lines == std::vector<std::string>{"DataCopy MTE2 GM32-96 > UB0-64", "EnQue MTE2", "DeQue V",
                                                   "Adds V UB0-12 > UB64-76", "FreeTensor V", "AllocTensor MTE2",
                                                   "Destroy ALL"});
  REQUIRE(recorder.events.size() == 4);
  CHECK(recorder.events[0] == recorder.events[1]);
  CHECK(recorder.events[2] == recorder.events[3]);
  CHECK(recorder.events[0] != recorder.events[2]);
}

TEST_CASE("calls and operators carry the caller's line") {
  uint32_t line = 0;
  const auto lineOf = [](const Report &report) { return report.diagnostics.at(0).locations.at(0).line; };
  const auto x = local<float>(4, 8);
  const uint32_t called = lineOf(runKernel([&] { line = __LINE__, Abs(x, x, 8); }));
  CHECK(called == line);
  const uint32_t assigned = lineOf(runKernel([&] { line = __LINE__, x = x + x; }));
  CHECK(assigned == line);
}
