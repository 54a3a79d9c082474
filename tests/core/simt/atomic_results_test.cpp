// What depends on whether a program uses the result of an atomic.
#include "runtime/session.h"
#include "simt/threads.h"

namespace aicore::test {
namespace {

/// Two threads make it, on GM that may never have been written. A compiled program keeps the tally itself.
template <typename T> Report runAtomic(bool isWritten, bool dropsResult, void (*atomic)(T *)) {
  MemoryFiles files;
  abi::Tally tally{};
  return runNative(Project(files, {}, {.chip = "950"}), [&] {
    Session::current().machine.tally = &tally;
    void *gm = nullptr;
    aclrtMalloc(&gm, sizeof(T), ACL_MEM_MALLOC_HUGE_FIRST);
    if (isWritten) aclrtMemset(gm, sizeof(T), 0, sizeof(T));
    launchThreads(1, 2, [&] {
      tally.dropsOldValue = dropsResult;
      atomic(static_cast<T *>(gm));
    });
    aclrtFree(gm);
    return 0;
  });
}

TEST_CASE("only an exchange whose result is dropped needs no first value") {
  // In a native run, bytes count as unwritten only while they keep their first value.
  const auto exchange = [](int *gm) { asc_atomic_exch(gm, *gm); };
  checkClean(runAtomic<int>(false, true, exchange));
  checkRaises(runAtomic<int>(false, false, exchange), Code::Uninitialized, "asc_atomic_exch");
  checkRaises(runAtomic<int>(false, true, [](int *gm) { asc_atomic_add(gm, 0); }), Code::Uninitialized,
              "asc_atomic_add");
}

TEST_CASE("the result of an atomic on one 16-bit float must not be used") {
  const auto add = [](half *gm) { asc_atomic_add(gm, 1); };
  checkClean(runAtomic<half>(true, true, add));
  checkRaises(runAtomic<half>(true, false, add), Code::WrongType, "does not return the old value");
  checkRaises(runAtomic<bfloat16_t>(true, false, [](bfloat16_t *gm) { asc_atomic_min(gm, 1); }), Code::WrongType,
              "is used");
  checkClean(runAtomic<half2>(true, false, [](half2 *gm) { asc_atomic_max(gm, {1, 2}); }));
}

} // namespace
} // namespace aicore::test
