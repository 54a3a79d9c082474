#include "runtime/entry.h"

#include <fmt/format.h>

namespace aicore {
namespace {

/// Holds a site to the chip's lists of calls, once.
void requireOffered(const Call &call) {
  constexpr std::string_view kWaits = "_sync";
  std::string_view name = call.api();
  if (name.ends_with(kWaits)) name.remove_suffix(kWaits.size());
  const bool isInVectorFunction = call.machine.level.thread != nullptr || call.machine.level.registerDepth > 0;
  // The run goes on, so that one report names every call that a port must replace.
  if (!isInVectorFunction && isAmong(call.chip().lacks, name)) {
    call.report(Severity::Error, Code::WrongChip, say("the {} has no {}", call.chip().name, call.api()),
                "Choose a chip that has it.");
  }
  if (isAmong(call.chip().omits, name)) {
    call.report(Severity::Warning, Code::WrongChip, say("the manual does not list {} for this chip", call.api()),
                "Working kernels use it there, so the run goes on.");
  }
  Session::current().buildKind.checkCall(call);
  std::vector<uint8_t> &offered = Session::current().offeredSites;
  offered.resize(std::max<size_t>(offered.size(), call.site + 1));
  offered[call.site] = 1;
}

} // namespace

void failContext(const SiteInfo &site, bool isDeviceCall) {
  throw Fatal({Code::WrongContext,
               Severity::Error,
               say("{} is {} code, but is called from {}", site.api, isDeviceCall ? "device" : "host",
                   isDeviceCall ? "the host" : "a kernel"),
               isDeviceCall ? "Start a kernel with kernel<<<blocks, nullptr, stream>>>(...)." : "",
               {site.location}});
}

void failInThread(const Call &call) {
  call.fail(Code::WrongContext, say("{} belongs to the kernel's scalar code, but is used in a SIMT thread", call.api()),
            "Call it before asc_vf_call, and pass the result as an argument. A thread has blockIdx and gridDim.");
}

Call enterOnAnyLevel(Session &session, const abi::Site &site) {
  const SiteId id = session.machine.sites.intern(site);
  if (!session.scheduler.inLaunch()) failContext(session.machine.sites[id], true);
  const Call call(session.machine, session.scheduler.current(), id);
  if (id >= session.offeredSites.size() || session.offeredSites[id] == 0) requireOffered(call);
  return call;
}

Call enterOnDevice(Session &session, const abi::Site &site) {
  const Call call = enterOnAnyLevel(session, site);
  if (call.machine.level.thread != nullptr) failInThread(call);
  return call;
}

SiteId enterOnHost(Session &session, const abi::Site &site) {
  const SiteId id = session.machine.sites.intern(site);
  if (session.scheduler.inLaunch()) failContext(session.machine.sites[id], false);
  return id;
}

void beginLaunch(const abi::Site *site, const abi::Launch *launch) {
  Session &session = Session::current();
  session.guard([&] {
    const SiteId id = session.machine.sites.intern(*site);
    session.buildKind.beginLaunch(id, launch->stream.isAsynchronous && !session.operatorRun);
    session.scheduler.begin(id, *launch);
  });
}

std::optional<uint32_t> nextTask() {
  Session &session = Session::current();
  return session.guard([&] { return session.scheduler.next(); });
}

} // namespace aicore
