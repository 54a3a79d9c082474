#include "aicore/simt/threads.h"

namespace aicore::sdk {

abi::ThreadState threadState;

namespace {

/// A worker never gets Done: it waits for the next block, because making a stack costs more than many switches.
void takeThreads(void * /*closure*/) {
  for (abi::ThreadStep step; (step = abi::aicore_thread_step()) != abi::ThreadStep::Done;) {
    if (step == abi::ThreadStep::Run) runStartedThreads();
    else abi::aicore_await_threads();
  }
}

} // namespace

void runStartedThreads() {
  abi::ThreadState &state = threadState;
  for (;;) {
    state.body.entry(state.body.closure);
    if (state.linear + 1 >= state.unstartedEnd || !state.entered) return;
    ++state.linear;
    state.entered = false;
    if (++state.threadIdx.x < state.blockDim.x) continue;
    state.threadIdx.x = 0;
    if (++state.threadIdx.y < state.blockDim.y) continue;
    state.threadIdx.y = 0;
    ++state.threadIdx.z;
  }
}

void runThreads(const abi::Site &site, abi::ThreadKind kind, abi::Dim3 gridDim, abi::Dim3 blockDim, abi::Task body) {
  const abi::Threads threads{body, {takeThreads, nullptr}, blockDim, gridDim, kind, &threadState};
  abi::aicore_threads_begin(&site, &threads);
  takeThreads(nullptr);
}

} // namespace aicore::sdk
