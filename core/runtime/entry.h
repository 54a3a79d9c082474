// The ways from the C ABI into the model.
#pragma once

#include "model/machine/call.h"
#include "runtime/session.h"

namespace aicore {

[[noreturn]] void failContext(const SiteInfo &site, bool isDeviceCall);
[[noreturn]] void failInThread(const Call &call);

// Out of line, since each function of the ABI would carry a copy.
Call enterOnAnyLevel(Session &session, const abi::Site &site);
Call enterOnDevice(Session &session, const abi::Site &site);
SiteId enterOnHost(Session &session, const abi::Site &site);

/// Calls `action(call)` for the core that is running, whether or not it is running a SIMT thread.
template <typename Action> auto onAnyLevel(const abi::Site *site, Action action) {
  Session &session = Session::current();
  return session.guard([&] { return action(enterOnAnyLevel(session, *site)); });
}

/// Calls `action(call)` for the core that is running. SIMT threads cannot make these calls.
template <typename Action> auto onDevice(const abi::Site *site, Action action) {
  Session &session = Session::current();
  return session.guard([&] { return action(enterOnDevice(session, *site)); });
}

/// Calls `action(machine, site)`.
template <typename Action> auto onHost(const abi::Site *site, Action action) {
  Session &session = Session::current();
  return session.guard([&] { return action(session.machine, enterOnHost(session, *site)); });
}

/// For drivers: starts a launch, and names each stack to run in turn.
void beginLaunch(const abi::Site *site, const abi::Launch *launch);
std::optional<uint32_t> nextTask();

} // namespace aicore
