// A program whose source tests the core-type macros is compiled twice, and linked with the cube variant's symbols
// made private. Its units include this, with AICORE_CUBE_VARIANT defined as true or false.
//
// A task starts in the vector variant. On a cube core the kernel returns at once, and the task goes on in its twin.
#pragma once

#include <typeinfo>

#include "aicore/launch.h"

namespace aicore::sdk {

/// The type of a launch's closure has the same name in both variants.
bool addCubeTask(const char *type, void (*entry)(void *closure));
/// Returns whether this is a cube core, and if so has finishTask run the twin.
bool leaveToCubeVariant(const abi::Site *site);
void finishTask(const char *type, void *closure);

template <typename Body> struct TaskEntry<Body, void> {
  static void run(void *closure) {
    (*static_cast<Body *>(closure))();
    if (!isAdded) finishTask(typeid(Body).name(), closure);
  }
  static inline const bool isAdded = AICORE_CUBE_VARIANT && addCubeTask(typeid(Body).name(), run);
};

} // namespace aicore::sdk

#undef AICORE_KERNEL_ENTERED
#define AICORE_KERNEL_ENTERED                                                                                          \
  if (!AICORE_CUBE_VARIANT && ::aicore::sdk::leaveToCubeVariant(::aicore::sdk::Caller()(__func__))) return;
