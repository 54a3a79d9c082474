#include "aicore/simt/threads.h"

namespace aicore::sdk {

abi::ThreadState threadState;

namespace {

/// A worker never gets Done: it waits for the next block, because making a stack costs more than many switches.
void takeThreads(void * /*closure*/) {
  for (abi::ThreadStep step; (step = abi::aicore_thread_step()) != abi::ThreadStep::Done;) {
    if (step == abi::ThreadStep::Run) threadState.body.entry(threadState.body.closure);
    else abi::aicore_pause();
  }
}

} // namespace

void runThreads(const abi::Site &site, abi::ThreadKind kind, abi::Dim3 gridDim, abi::Dim3 blockDim, abi::Task body) {
  const abi::Threads threads{body, {takeThreads, nullptr}, blockDim, gridDim, kind, &threadState};
  abi::aicore_threads_begin(&site, &threads);
  takeThreads(nullptr);
}

} // namespace aicore::sdk
