// The C ABI of TIK.
#include "runtime/entry.h"
#include "units/tik/interpreter.h"
#include "units/tik/recorder.h"

namespace aicore::abi {
namespace {

tik::Recorder &recorder() {
  std::shared_ptr<tik::Recorder> &held = Session::current().tik;
  if (held == nullptr) held = std::make_shared<tik::Recorder>();
  return *held;
}

} // namespace

void aicore_tik_call(const Site *site, const TikValue *arguments, uint32_t count, TikValue *result) {
  onHost(site, [&](Machine &machine, SiteId id) { *result = recorder().record({machine, id, {arguments, count}}); });
}

void aicore_tik_operator(TikOperator operation, const TikValue *left, const TikValue *right, TikValue *result) {
  Session::current().guard([&] { *result = recorder().combine(operation, *left, *right); });
}

void aicore_tik_bind(const Site *site, uint32_t kernel, void *const *addresses, uint32_t count, TikLaunch *launch) {
  onHost(site, [&](Machine &machine, SiteId id) {
    *launch = tik::bind({machine, id, {}}, recorder().program, kernel, {addresses, count});
  });
}

bool aicore_tik_run(const Site *site, uint32_t kernel) {
  return onDevice(site, [&](const Call &call) { return tik::runBlock(call, recorder().program, kernel); });
}

} // namespace aicore::abi
