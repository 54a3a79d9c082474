#include "support/device.h"

using namespace aicore;
using namespace aicore::test;
using namespace AscendC;

namespace {

using Queue2 = TQue<TPosition::VECIN, 2>;

Report withQueue(int64_t buffers, const std::function<void(TPipe &, Queue2 &)> &body,
                 const std::string &chip = "910b") {
  return runKernel(
      [&] {
        TPipe pipe;
        Queue2 queue;
        pipe.InitBuffer(queue, buffers, 40);
        body(pipe, queue);
      },
      chip);
}

Report withBuffer(int64_t bytes, const std::function<void(TBuf<> &)> &body, const std::string &chip = "910b") {
  return runKernel(
      [&] {
        TPipe pipe;
        TBuf<> buffer;
        pipe.InitBuffer(buffer, bytes);
        body(buffer);
      },
      chip);
}

} // namespace

TEST_CASE("buffers are rounded up to blocks, alternate, and leave in the order that they entered") {
  checkClean(withQueue(2, [](TPipe &, Queue2 &queue) {
    auto first = queue.AllocTensor<float>();
    CHECK(first.GetSize() == 16);
    queue.FreeTensor(first);
    auto second = queue.AllocTensor<float>();
    CHECK(second.GetPhyAddr() == first.GetPhyAddr() + 64);
    first = queue.AllocTensor<float>();
    CHECK_FALSE(queue.HasIdleBuffer());
    queue.EnQue(second);
    CHECK(queue.VacantInQue());
    queue.EnQue(first);
    CHECK(queue.GetTensorCountInQue() == 2);
    CHECK_FALSE(queue.VacantInQue());
    CHECK(queue.DeQue<half>().GetPhyAddr() == second.GetPhyAddr());
    CHECK(queue.DeQue<half>().GetSize() == 32);
    CHECK_FALSE(queue.HasTensorInQue());
  }));
}

TEST_CASE("a second TPipe is only a warning while the first has no buffer") {
  const Report report = runKernel([] {
    const TPipe first;
    TPipe member;
    TBuf<> buffer;
    (member = first).InitBuffer(buffer, 32);
  });
  checkRaises(report, Code::QueueMisuse, "a second TPipe");
  CHECK(report.status() == Status::Ok);
}

TEST_CASE("each misuse of a queue is named") {
  const auto raises = [](int64_t buffers, const auto &body, std::string_view words) {
    checkRaises(withQueue(buffers, body), Code::QueueMisuse, words);
  };
  raises(1, [](TPipe &, Queue2 &queue) { queue.DeQue<float>(); }, "finds the queue empty");
  raises(
      1, [](TPipe &, Queue2 &queue) { queue.AllocTensor<float>(), queue.AllocTensor<float>(); }, "no buffer is left");
  raises(1, [](TPipe &, Queue2 &) { Queue2().AllocTensor<float>(); }, "has no buffers");
  raises(1, [](TPipe &pipe, Queue2 &queue) { pipe.Reset(), queue.AllocTensor<float>(); }, "has no buffers");
  raises(1, [](TPipe &, Queue2 &queue) { queue.EnQue(local<float>(0, 8)); }, "does not belong to this queue");
  raises(1, [](TPipe &, Queue2 &) { TBuf<>().Get<float>(); }, "TBuf that has no memory");
  raises(1, [](TPipe &, Queue2 &) { const TPipe second; }, "a second TPipe");
  raises(
      1,
      [](TPipe &, Queue2 &queue) {
        const auto x = queue.AllocTensor<float>();
        queue.FreeTensor(x), queue.FreeTensor(x);
      },
      "has been freed");
  raises(
      1,
      [](TPipe &, Queue2 &queue) {
        const auto x = queue.AllocTensor<float>();
        queue.EnQue(x), queue.FreeTensor(x);
      },
      "still in the queue");
  raises(
      3,
      [](TPipe &, Queue2 &queue) {
        for (const bool fits : {true, true, false}) CHECK(queue.EnQue(queue.AllocTensor<float>()) == fits);
      },
      "depth is 2 and it is full");
  raises(
      9,
      [](TPipe &, Queue2 &queue) {
        for (int i = 0; i < 9; ++i) queue.AllocTensor<float>();
      },
      "8 tensors at VECIN are already in use");
}

TEST_CASE("UB's capacity is the chip's") {
  constexpr int64_t kKiB = 1024;
  const auto unused = [](TBuf<> &) {};
  checkClean(withBuffer(184 * kKiB - 256, unused));
  const Report reserved = withBuffer(192 * kKiB, unused);
  checkRaises(reserved, Code::BufferCapacity, "that the framework reserves");
  CHECK(reserved.status() == Status::Ok);
  checkRaises(withBuffer(192 * kKiB + 1, unused), Code::BufferCapacity, "196640 bytes of UB, but the 910b has 196608");
  checkClean(withBuffer(248 * kKiB, unused, "950"));
  checkRaises(withQueue(65, [](TPipe &, Queue2 &) {}), Code::BufferCapacity, "a kernel may have 64");
  checkRaises(withQueue(256, [](TPipe &, Queue2 &) {}), Code::ParameterRange, "num of InitBuffer is 256");
}

TEST_CASE("Reset gives the memory back") {
  checkClean(withQueue(1, [](TPipe &pipe, Queue2 &queue) {
    const uint64_t first = queue.AllocTensor<float>().GetPhyAddr();
    pipe.Reset();
    GetTPipePtr()->InitBuffer(queue, 1, 180000);
    CHECK(queue.AllocTensor<float>().GetPhyAddr() == first);
  }));
}

TEST_CASE("a TBuf's views, and operations on them, stay inside it") {
  checkClean(withBuffer(96, [](TBuf<> &buffer) {
    CHECK(buffer.GetWithOffset<float>(8, 64).GetPhyAddr() == buffer.Get<float>(4).GetPhyAddr(16));
  }));
  checkRaises(withBuffer(96, [](TBuf<> &buffer) { buffer.Get<float>(25); }), Code::OutOfBounds, "asks for 100 bytes");
  checkRaises(withBuffer(96, [](TBuf<> &buffer) { buffer.GetWithOffset<float>(1, 8); }), Code::Misaligned, "8 bytes");
  const Report overrun = withBuffer(96, [](TBuf<> &buffer) { Duplicate(buffer.Get<float>(), 0.0F, 25); });
  checkRaises(overrun, Code::OutOfBounds, "writes elements 0..24 of the buffer behind dst, which has 24");
  CHECK(overrun.diagnostics[0].locations.size() == 2);
}
