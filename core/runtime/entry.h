// The two ways from the C ABI into the model.
#pragma once

#include "machine/call.h"
#include "runtime/session.h"

namespace aicore {

[[noreturn]] void failContext(const SiteInfo &site, bool isDeviceCall);

/// Calls `action(call)` for the core that is running.
template <typename Action> auto onDevice(const abi::Site *site, Action action) {
  Session &session = Session::current();
  return session.guard([&] {
    const SiteId id = session.machine.sites.intern(*site);
    if (!session.scheduler.inLaunch()) failContext(session.machine.sites[id], true);
    return action(Call(session.machine, session.scheduler.current(), id));
  });
}

/// Calls `action(machine, site)`.
template <typename Action> auto onHost(const abi::Site *site, Action action) {
  Session &session = Session::current();
  return session.guard([&] {
    const SiteId id = session.machine.sites.intern(*site);
    if (session.scheduler.inLaunch()) failContext(session.machine.sites[id], false);
    return action(session.machine, id);
  });
}

/// For drivers: starts a launch, and names each core to run in turn.
void beginLaunch(const abi::Site *site, const abi::Launch *launch);
std::optional<uint32_t> nextCore();

} // namespace aicore
