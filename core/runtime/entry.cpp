#include "runtime/entry.h"

#include <fmt/format.h>

namespace aicore {

void failContext(const SiteInfo &site, bool isDeviceCall) {
  throw Fatal({Code::WrongContext,
               Severity::Error,
               fmt::format("{} is {} code, but is called from {}", site.api, isDeviceCall ? "device" : "host",
                           isDeviceCall ? "the host" : "a kernel"),
               isDeviceCall ? "Start a kernel with kernel<<<blocks, nullptr, stream>>>(...)." : "",
               {site.location}});
}

void beginLaunch(const abi::Site *site, const abi::Launch *launch) {
  Session &session = Session::current();
  session.guard([&] { session.scheduler.begin(session.machine.sites.intern(*site), *launch); });
}

std::optional<uint32_t> nextCore() {
  Session &session = Session::current();
  return session.guard([&] { return session.scheduler.next(); });
}

} // namespace aicore
