// The C ABI of an operator's host side.
#include <fmt/format.h>

#include "aicore/operator/tiling_key.h"
#include "aicore/resource_abi.h"
#include "model/chip/chip.h"
#include "runtime/operator_run.h"

namespace aicore::abi {
namespace {

template <typename Action> auto onRun(Action action) {
  return Session::current().guard([&] { return action(OperatorRun::current()); });
}

/// A program may also make a context for itself, with no operator project round it.
template <typename Action> void onReads(Action action) {
  if (Session::current().harness.project().manifest.folder != nullptr)
    onRun([&](OperatorRun &run) { action(run.reads); });
}

/// The run itself makes the prototype again, for the functions that it registers, and then nothing is taken down.
template <typename Action> auto onSurvey(Action action) {
  Session &session = Session::current();
  return session.guard([&] { return session.survey ? action(*session.survey) : decltype(action(*session.survey))(); });
}

Location placeOf(const Site *site) { return site != nullptr ? Location{site->file, site->line} : Location(); }

Diagnostic faultAt(const Site *site, const char *what, Severity severity) {
  return {Code::Assertion, severity, say("{} {}", std::string_view(site->api), what), {}, {placeOf(site)}};
}

SiteId idOf(const Site *site) { return Session::current().machine.sites.intern(*site); }

} // namespace

bool aicore_platform(Platform *platform, const char *soc) {
  const Chip *named = *soc != '\0' ? chipNamed(soc) : nullptr;
  const Chip &chip = named != nullptr ? *named : Session::current().machine.chip;
  const timing::Parameters &rates = chip.times;
  const auto usable = [&](Space space) -> uint64_t { return chip.memory(space).bytes - chip.memory(space).reserved; };
  const auto perCycle = [&](double bytesPerUs) { return static_cast<uint64_t>(bytesPerUs / rates.cyclesPerUs); };
  using enum Space;
  *platform = {chip.architecture,
               chip.socVersion,
               static_cast<uint32_t>(chip.cubeCores != 0 ? chip.cubeCores : chip.vectorCores),
               static_cast<uint32_t>(chip.vectorCores),
               static_cast<uint32_t>(chip.spareVectorCores),
               chip.cubeCores != 0,
               chip.has(Feature::VectorFunctions),
               kSystemWorkspaceBytes,
               {usable(L0A), usable(L0B), usable(L0C), usable(L1), static_cast<uint64_t>(rates.memory.l2Bytes),
                usable(UB), GlobalMemory::kCapacity, usable(Fixpipe), usable(Bias)},
               {0, 0, 0, 0, perCycle(rates.memory.l2BytesPerUs), 0, perCycle(rates.memory.hbmReadBytesPerUs)}};
  return named != nullptr;
}

void aicore_set_tiling_key(uint64_t key) { Session::current().tilingKey.value = key; }

uint64_t aicore_tiling_key(const Site *site, const uint64_t *candidate) {
  Session &session = Session::current();
  if (session.scheduler.inLaunch()) session.tilingKey.noteTest(idOf(site), candidate);
  return session.tilingKey.value;
}

uint8_t aicore_op_tiling_filler() {
  return Session::current().run.kind == Reruns::Kind::Tiling ? OperatorRun::kTrialFiller : 0;
}

const char *aicore_op_type() {
  return onRun([](OperatorRun &) { return Session::current().harness.project().manifest.operatorType->text.c_str(); });
}

bool aicore_op_offer(const Site *site, const char *type, uint32_t count) {
  return onSurvey([&](SurveyRun &run) { return run.offer(placeOf(site), type, count); });
}

void aicore_op_declare_port(const Site *site, const OpPort *port) {
  onSurvey([&](SurveyRun &run) { run.declarePort(placeOf(site), *port); });
}

void aicore_op_declare_attribute(const Site *site, const char *name, AttributeKind kind, bool isRequired,
                                 const char *fallback, uint32_t version) {
  onSurvey([&](SurveyRun &run) {
    run.declareAttribute({name, placeOf(site), kind, isRequired,
                          fallback != nullptr ? std::optional<std::string>(fallback) : std::nullopt, version});
  });
}

bool aicore_op_declare_chip(const Site *site, const char *name, const char *file, const char *function) {
  if (const Session &session = Session::current(); !session.survey)
    return areOfOneFamily(op::chipOfSoc(name), session.machine.chip.name);
  return onSurvey([&](SurveyRun &run) { return run.declareChip(placeOf(site), name, file, function); });
}

void aicore_op_declare_struct(const char *name) {
  onSurvey([&](SurveyRun &run) { run.found.structs.push_back({name}); });
}

void aicore_op_declare_field(const char *name, const char *structType, Type type, uint32_t count) {
  onSurvey([&](SurveyRun &run) {
    if (!run.found.structs.empty())
      run.found.structs.back().fields.push_back(
          {std::string(structType != nullptr ? structType : nameOf(type)), name, count});
  });
}

void aicore_op_declare_tiling(const char *owner, const char *structName) {
  onSurvey([&](SurveyRun &run) { run.found.registrations.emplace_back(owner, structName); });
}

void aicore_op_declare_keys(const char *type, const OpKeyPart *parts, uint32_t partCount) {
  onSurvey([&](SurveyRun &run) {
    if (type == run.found.prototype.type || run.found.types.size() <= 1)
      run.found.keys = op::readKeys({parts, partCount});
  });
}

uint64_t aicore_op_template_key(const Site *site, const OpKeyPart *parts, uint32_t partCount, const uint64_t *values,
                                uint32_t count) {
  return Session::current().guard(
      [&] { return op::readKeys({parts, partCount}).keyOf({values, count}, placeOf(site)); });
}

void aicore_op_read_shape(const Site *site, uint32_t tensor, int64_t axis) {
  onRun([&](OperatorRun &run) { run.reads.readShape(tensor, axis, placeOf(site)); });
}

void aicore_op_read_attribute(uint32_t index) {
  onReads([&](auto &reads) { reads.readAttribute(index); });
}

void aicore_op_give_null(const char *name) {
  onReads([&](auto &reads) { reads.giveNull(name); });
}

void aicore_op_use_null(const Site *site) {
  onReads([&](auto &reads) { reads.useNull(placeOf(site)); });
  Session::current().halt(
      {Code::Trap, Severity::Error, "host code uses a tensor that its context does not have", {}, {placeOf(site)}});
}

void aicore_op_check_call(const Site *site, const OpArgument *arguments, uint32_t count) {
  onRun([&](OperatorRun &run) { run.checkCall(idOf(site), {arguments, count}); });
}

void aicore_op_begin_call(const OpArgument *arguments, uint32_t count, const OpTiling *tiling, void *workspace) {
  onRun([&](OperatorRun &run) { run.beginCall({arguments, count}, *tiling, workspace); });
}

void aicore_op_launched(const Site *site) {
  onRun([&](OperatorRun &run) { run.launched(idOf(site)); });
}

void aicore_op_list_field(const char *name) {
  onRun([&](OperatorRun &run) { run.listField(name); });
}

void aicore_op_fields_listed(bool testsKey) {
  onRun([&](OperatorRun &run) { run.fieldsListed(testsKey); });
}

void aicore_op_validate(OpSignature *signature) {
  onRun([&](OperatorRun &run) { *signature = run.validate(); });
}

const char *aicore_op_tensor(bool isOutput, uint32_t index, OpTensor *tensor) {
  return onRun([&](OperatorRun &run) { return run.describe(isOutput, index, *tensor); });
}

const void *aicore_op_input_data(uint32_t index) {
  return onRun([&](OperatorRun &run) { return run.inputData(index); });
}

void aicore_op_attribute(uint32_t index, OpAttribute *attribute) {
  onRun([&](OperatorRun &run) { *attribute = run.attribute(index); });
}

void aicore_op_fail(const Site *site, const char *what) {
  Session::current().halt(faultAt(site, what, Severity::Error));
}

void aicore_op_warn(const Site *site, const char *what) {
  if (Session &session = Session::current(); !session.survey)
    session.machine.diagnostics.add(faultAt(site, what, Severity::Warning));
}

void aicore_op_inferred(const Site *shapeSite, const Site *typeSite, const OpTensor *outputs) {
  onRun([&](OperatorRun &run) {
    const SiteId shapes = idOf(shapeSite);
    run.inferred(shapes, idOf(typeSite), outputs);
  });
}

void aicore_op_tiled(const Site *site, OpTiling *tiling) {
  onRun([&](OperatorRun &run) {
    Machine &machine = Session::current().machine;
    // The size only divides UB from the cache of SIMT threads, so one operator may state it for chips without them too.
    if (const int64_t ubBytes = machine.chip.memory(Space::UB).bytes;
        tiling->dynamicUbBytes > ubBytes && !machine.chip.has(Feature::VectorFunctions)) {
      machine.diagnostics.add({Code::BufferCapacity,
                               Severity::Warning,
                               say("the tiling function asks for {} bytes of dynamic UB, but the {} has {}",
                                   tiling->dynamicUbBytes, machine.chip.name, ubBytes),
                               "The kernel gets all of UB.",
                               {{site->file, site->line}}});
      tiling->dynamicUbBytes = ubBytes;
    }
    run.tiled(idOf(site), *tiling);
  });
}

void aicore_op_tiling_field(const char *name, Type type, void *elements, uint32_t count) {
  onRun([&](OperatorRun &run) { run.exposeField(name, type, elements, count); });
}

void aicore_op_bind(const Site *site, void **addresses, uint32_t count) {
  onRun([&](OperatorRun &run) { run.bind(idOf(site), {addresses, count}); });
}

void aicore_op_check_tiling(const Site *site, uint64_t bytes) {
  // Without a tiling function, the bounds of the allocation are all there is to check.
  if (Session::current().operatorRun) onRun([&](OperatorRun &run) { run.checkTiling(idOf(site), bytes); });
}

uint8_t *aicore_op_workspace(const Site *site, bool isSystem) {
  return onRun([&](OperatorRun &run) {
    Session &session = Session::current();
    if (!isSystem && run.workspace(true) == nullptr && session.checks && session.scheduler.inLaunch()) {
      const Allocation *whole = session.machine.gm.find(run.workspace(false));
      session.workspaces.suspect(Call(session.machine, session.scheduler.current(), idOf(site)), *whole, whole,
                                 whole->bytes);
    }
    return run.workspace(isSystem);
  });
}

} // namespace aicore::abi
