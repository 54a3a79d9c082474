#include "support/device.h"

using namespace aicore;
using namespace aicore::test;
using namespace AscendC;

TEST_CASE("Fetch reserves no event id, and Alloc does") {
  checkClean(runKernel([] {
    TPipe pipe;
    CHECK(pipe.FetchEventID(HardEvent::V_MTE3) == pipe.FetchEventID<HardEvent::V_MTE3>());
    const TEventID first = pipe.AllocEventID<HardEvent::V_MTE3>();
    CHECK(pipe.FetchEventID(HardEvent::V_MTE3) != first);
    CHECK(pipe.FetchEventID(HardEvent::MTE3_V) == first);
    pipe.ReleaseEventID<HardEvent::V_MTE3>(first);
    CHECK(pipe.AllocEventID<HardEvent::V_MTE3>() == first);
    pipe.ReleaseEventID<HardEvent::V_MTE3>(first);
  }));
}

TEST_CASE("an event is one bit, with as many ids as the chip has") {
  checkClean(runKernel([] { SetFlag<HardEvent::MTE2_V>(EVENT_ID4), TQueSync<PIPE_MTE2, PIPE_V>().WaitFlag(4); }));
  checkRaises(runKernel([] { SetFlag<HardEvent::MTE2_V>(4); }, "310"), Code::ParameterRange, "must be 0 to 3");
  checkRaises(runKernel([] { SetFlag<HardEvent::MTE2_V>(0), SetFlag<HardEvent::MTE2_V>(0); }), Code::EventMisuse,
              "is set again");
  checkRaises(runKernel([] { SetFlag<HardEvent::MTE2_V>(0), WaitFlag<HardEvent::V_MTE2>(0); }), Code::Deadlock,
              "MTE2 waits for the event V_MTE2 with id 0");
  checkRaises(runKernel([] { PipeBarrier<PIPE_S>(); }), Code::ParameterRange, "no barrier for PIPE_S");
  checkRaises(runKernel([] {
                TPipe pipe;
                for (int i = 0; i < 9; ++i) pipe.AllocEventID<HardEvent::S_V>();
              }),
              Code::EventMisuse, "all 8 ids");
}

TEST_CASE("SyncAll holds every core until all have arrived") {
  std::vector<int64_t> order;
  checkClean(runKernel(
      [&] {
        for (int64_t round = 0; round < 3; ++round) {
          order.push_back(round);
          SyncAll();
        }
      },
      "910b", 3));
  CHECK(order == std::vector<int64_t>{0, 0, 0, 1, 1, 1, 2, 2, 2});
}

TEST_CASE("a SyncAll that not all can reach is a deadlock") {
  checkRaises(runKernel(
                  [] {
                    if (GetBlockIdx() != 1) SyncAll();
                  },
                  "910b", 4),
              Code::Deadlock, "Every core must reach each barrier");
  checkClean(runKernel([] { SyncAll(); }, "910b", 48));
  checkRaises(runKernel([] { SyncAll(); }, "910b", 49), Code::Deadlock, "Only 48 of the 49 blocks run at once");
  checkRaises(runKernel([] { SyncAll<false>(); }, "910b", 2), Code::Deadlock, "cannot finish");
}
