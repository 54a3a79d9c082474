// The C ABI for tasks and host memory.
#include <fmt/format.h>

#include "runtime/entry.h"
#include "runtime/host_memory.h"

namespace aicore::abi {

const Task *aicore_task_start() { return &Session::current().scheduler.task(); }

void aicore_task_finish() {
  Session &session = Session::current();
  session.guard([&] { session.scheduler.finishTask(); });
}

void aicore_kernel_enter(const Site *site, KernelType type) {
  Session &session = Session::current();
  session.guard([&] {
    if (!session.scheduler.inLaunch()) failContext(session.machine.sites[session.machine.sites.intern(*site)], true);
    session.scheduler.enterKernel(session.buildKind.typeFor(type));
  });
}

void aicore_kernel_parameter(const char *name, const void *address) {
  Session &session = Session::current();
  Machine &machine = session.machine;
  const Core &core = session.scheduler.current();
  if (core.block.index != 0) return;
  if (core.index == 0) session.buildKind.checkArgument(name, address);
  const Allocation *found = machine.gm.find(address);
  if (found == nullptr || !found->takesParameterName) return;
  machine.gm[found->id].name =
      found->data == address ? quotedName(name) : say("the memory behind {}", quotedName(name));
}

void aicore_cpu_debug(DebugUse use) { Session::current().buildKind.note(use); }

void aicore_operator_macro(const Site *site) {
  Session &session = Session::current();
  if (!session.scheduler.inLaunch() || !session.buildKind.isDirectOnChip()) return;
  Sites &sites = session.machine.sites;
  if (const SiteId id = sites.intern(*site); session.reportedSites.insert(id).second) {
    session.machine.diagnostics.add(
        {Code::WrongContext,
         Severity::Warning,
         say("the manual has {} only for operator projects, but the host launches this kernel directly", sites[id].api),
         "Pass the tiling struct by value, and choose a branch with a template parameter.",
         {sites.at(id, {})}});
  }
}

uint32_t aicore_pin_site(const Site *site) { return Session::current().machine.sites.intern(*site) + 1; }

void aicore_abort(const Site *site, const char *message) {
  Session &session = Session::current();
  Machine &machine = session.machine;
  const Text label =
      session.scheduler.inLaunch() ? say("in {}", describeCore(machine, session.scheduler.current())) : "";
  session.halt({.code = Code::Assertion,
                .message = std::string_view(message),
                .locations = {machine.sites.at(machine.sites.intern(*site), label)}});
}

void aicore_unsupported(const Site *site, const char *feature, bool followsName) {
  Session &session = Session::current();
  Sites &sites = session.machine.sites;
  session.halt(unsupported(followsName ? say("{} {}", std::string_view(site->api), feature) : feature,
                           {sites.at(sites.intern(*site), {})}));
}

void *aicore_gm_allocate(const Site *site, uint64_t bytes, bool zeroed) {
  return onHost(site, [&](Machine &machine, SiteId id) {
    void *address = HostCall(machine, id).allocate(bytes, zeroed);
    if (machine.sites[id].api == "GmAlloc") Session::current().buildKind.noteGmAlloc(address, id);
    return address;
  });
}

void aicore_gm_free(const Site *site, void *address) {
  onHost(site, [&](Machine &machine, SiteId id) {
    Session::current().buildKind.noteFree(address, id);
    HostCall(machine, id).free(address);
  });
}

void aicore_host_copy(const Site *site, const HostCopy *request) {
  onHost(site, [&](Machine &machine, SiteId id) { HostCall(machine, id).copy(*request); });
}

void aicore_host_free(const Site *site, const void *address, uint64_t bytes) {
  onHost(site, [&](Machine &machine, SiteId id) { HostCall(machine, id).announceFree(address, bytes); });
}

void aicore_stream(const Site *site, StreamAction action, const void *stream, const void *event) {
  onHost(site, [&](Machine &machine, SiteId id) {
    machine.stream.notify(&Observer::onStreamAction, action, stream, event, id);
  });
}

double aicore_elapsed_us() { return Session::current().timing.elapsedUs(); }

const char *aicore_chip_name() { return Session::current().machine.chip.socName; }

bool aicore_chip_has(Feature feature) { return Session::current().machine.chip.has(feature); }

} // namespace aicore::abi
