#include "observers/timing/listing.h"

#include <algorithm>
#include <utility>

#include "observers/timing/schedule_builder.h"

namespace aicore::timing {
namespace {

constexpr size_t kRecentForms = 24, kMostFormOperands = 200'000, kMostFunctions = 100'000;
constexpr Operation kFunction{.name = "VectorFunction", .traits = {InstructionKind::Register}};

bool haveSameShape(const Footprint &a, const Footprint &b) {
  const auto isSame = [](const Axis &x, const Axis &y) { return x.count == y.count && x.stride == y.stride; };
  return a.runBytes == b.runBytes && a.space == b.space && a.maskedLaneBytes == b.maskedLaneBytes &&
         a.isPointer == b.isPointer && a.mask == b.mask && std::ranges::equal(a.axes, b.axes, isSame);
}

bool hasForm(const Instruction &instruction, const Item &form) {
  const auto traits = [](const Instruction &each) {
    return std::tuple(each.operation, each.pipe, each.type, each.event.from, each.event.to, each.meeting.isOver,
                      each.isAtomic, each.bypassesCache, each.bypassesL2, each.hasUnitFlag);
  };
  return traits(instruction) == traits(form.head) && std::ranges::equal(instruction.reads, form.reads, haveSameShape) &&
         std::ranges::equal(instruction.writes, form.writes, haveSameShape, &Write::footprint, &Write::footprint);
}

} // namespace

void Extents::add(SiteId site, Space space, uint32_t allocation, ByteRange bytes, bool isWrite) {
  for (Extent &each : all_) {
    if (each.site != site || each.allocation != allocation || each.space != space || each.isWrite != isWrite) continue;
    each.bytes = {std::min(each.bytes.begin, bytes.begin), std::max(each.bytes.end, bytes.end)};
    return;
  }
  if (!bytes.empty()) all_.push_back({site, space, isWrite, allocation, bytes});
}

Instruction Item::instruction() const {
  Instruction whole = head;
  whole.reads = reads;
  whole.writes = writes;
  return whole;
}

Footprint *Item::inGm() {
  if (!is(InstructionKind::Copy) || reads.empty() || writes.empty()) return nullptr;
  Footprint &written = writes.front().footprint;
  return written.space == Space::GM ? &written : reads.front().space == Space::GM ? reads.data() : nullptr;
}

void Listing::add(uint32_t core, uint32_t block, SiteId site, const Warps::Phase &function, const Extents &extents) {
  if (!isWhole_) return;
  Item item{.head = {.operation = &kFunction, .pipe = Pipe::V, .site = site, .core = core, .block = block}};
  // The ranges of threads on different cores interleave. As atomics they race only with other kinds of access.
  item.head.isAtomic = function.cost.threads.has_value();
  for (const Extents::Extent &each : extents.all()) {
    const Footprint footprint{.space = each.space,
                              .isPointer = true,
                              .allocation = each.allocation,
                              .base = each.bytes.begin,
                              .runBytes = each.bytes.end - each.bytes.begin};
    if (each.isWrite) item.writes.push_back({footprint, LaneOrigin::Unspecified});
    else item.reads.push_back(footprint);
  }
  functions_.push_back(function);
  append(Item::Kind::Function, item.instruction(), static_cast<uint32_t>(functions_.size() - 1));
}

void Listing::claim(const Footprint &buffer, uint32_t block, SiteId site) {
  const Write write{buffer};
  if (isWhole_)
    append(Item::Kind::Claim,
           {.pipe = Pipe::S, .writes = {&write, 1}, .site = site, .core = buffer.allocation, .block = block}, 0);
}

void Listing::endBlock(const Core &core) {
  if (!isWhole_) return;
  if (core.block.pipe.buffers.size() > pipes[core.index].buffers.size()) pipes[core.index] = core.block.pipe;
  append(Item::Kind::BlockEnd,
         {.pipe = Pipe::All, .core = core.index, .block = static_cast<uint32_t>(core.block.index)}, 0);
}

uint32_t Listing::formOf(Item::Kind kind, const Instruction &instruction) {
  if (instruction.site >= formsAt_.size()) formsAt_.resize(instruction.site + 1);
  std::vector<uint32_t> &recent = formsAt_[instruction.site];
  for (const uint32_t form : recent) {
    if (forms_[form].kind == kind && hasForm(instruction, forms_[form])) return form;
  }
  Item &form = forms_.emplace_back(Item{kind,
                                        instruction,
                                        {instruction.reads.begin(), instruction.reads.end()},
                                        {instruction.writes.begin(), instruction.writes.end()}});
  form.head.comparison = nullptr;
  form.head.flushed = nullptr;
  for (Write &write : form.writes) write.lanes = nullptr;
  formOperands_ += 2 + form.reads.size() + form.writes.size();
  if (recent.size() == kRecentForms) recent.erase(recent.begin());
  return recent.emplace_back(static_cast<uint32_t>(forms_.size() - 1));
}

void Listing::append(Item::Kind kind, const Instruction &instruction, uint32_t id) {
  entries_.push_back({formOf(kind, instruction), static_cast<uint32_t>(places_.size()), instruction.serial, id,
                      static_cast<float>(std::exchange(arithmetic_, 0)), static_cast<uint16_t>(instruction.core),
                      static_cast<uint16_t>(instruction.block)});
  forEachFootprint(instruction, [&](const Footprint &footprint, bool) {
    places_.push_back({footprint.allocation, static_cast<uint32_t>(footprint.base), footprint.buffer});
  });
  if (entries_.size() <= kMostEntries && formOperands_ <= kMostFormOperands && functions_.size() <= kMostFunctions)
    return;
  isWhole_ = false;
  entries_.clear();
  places_.clear();
  forms_.clear();
  functions_.clear();
}

void Listing::load(size_t index, Item &item) const {
  const Entry &entry = entries_[index];
  const Item &form = forms_[entry.form];
  item.kind = form.kind;
  item.head = form.head;
  item.reads = form.reads;
  item.writes = form.writes;
  item.arithmetic = entry.arithmetic;
  item.head.serial = entry.serial;
  item.head.event.id = item.head.meeting.id = entry.id;
  item.head.core = entry.core;
  item.head.block = entry.block;
  if (item.kind == Item::Kind::Function) item.function = functions_[entry.id];
  size_t next = entry.firstPlace;
  item.forEachFootprint([&](Footprint &footprint) {
    const Place &place = places_[next++];
    footprint.allocation = place.allocation;
    footprint.base = place.base;
    footprint.buffer = place.buffer;
  });
}

} // namespace aicore::timing
