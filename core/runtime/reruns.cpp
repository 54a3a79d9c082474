#include "runtime/reruns.h"

#include "frontend/binary/diagnostic_bytes.h"

namespace aicore {
namespace {

struct Writer {
  std::string bytes;

  template <typename Number>
    requires std::is_scalar_v<Number>
  void operator()(Number number) {
    bytes.append(reinterpret_cast<const char *>(&number), sizeof number);
  }
  void operator()(const std::string &text) { appendSized(bytes, text); }
  void operator()(const Diagnostic &diagnostic) { appendDiagnostic(bytes, diagnostic); }
  template <typename A, typename B> void operator()(const std::pair<A, B> &pair) {
    (*this)(pair.first), (*this)(pair.second);
  }
  void operator()(const std::ranges::range auto &items) {
    appendLeb(bytes, items.size());
    for (const auto &item : items) (*this)(item);
  }
};

struct Reader {
  ByteReader bytes;

  template <typename Number>
    requires std::is_scalar_v<Number>
  void operator()(Number &number) {
    number = static_cast<Number>(bytes.fixed(sizeof number));
  }
  void operator()(std::string &text) { text = bytes.sized(); }
  template <typename A, typename B> void operator()(std::pair<A, B> &pair) {
    (*this)(pair.first), (*this)(pair.second);
  }
  template <typename Item> void operator()(std::set<Item> &items) {
    for (uint32_t count = bytes.unsignedLeb(); count > 0; --count) {
      Item item{};
      (*this)(item);
      items.insert(std::move(item));
    }
  }
  void operator()(std::vector<Diagnostic> &all) {
    for (uint32_t count = bytes.unsignedLeb(); count > 0; --count) all.push_back(readDiagnostic(bytes));
  }
};

bool dependsOnOrder(const Diagnostic &finding) {
  const std::array codes{Code::CoreRace,  Code::ThreadRace, Code::PipeRace,
                         Code::CacheLine, Code::Deadlock,   Code::Uninitialized};
  return std::ranges::find(codes, finding.code) != codes.end();
}

bool isAmong(const Location &place, const Diagnostic &finding) {
  return std::ranges::any_of(finding.locations, [&](const Location &each) { return each.samePath(place); });
}

bool isRepeatOf(const Diagnostic &finding, const Diagnostic &other) {
  return finding.code == other.code && finding.severity == other.severity &&
         (finding.code == Code::Deadlock ||
          std::ranges::all_of(finding.locations, [&](const Location &place) { return isAmong(place, other); }));
}

/// A read that races finds nothing there if it happens to come first. The race is the fault in either order.
void dropSymptomsOfRaces(std::vector<Diagnostic> &diagnostics) {
  const std::vector<Diagnostic> all = diagnostics;
  std::erase_if(diagnostics, [&](const Diagnostic &finding) {
    return finding.code == Code::Uninitialized && !finding.locations.empty() &&
           std::ranges::any_of(all, [&](const Diagnostic &race) {
             return race.code == Code::CoreRace && race.severity == Severity::Error &&
                    isAmong(finding.locations.back(), race);
           });
  });
}

} // namespace

template <typename Self, typename Visitor> void Reruns::forEachMember(Self &self, Visitor visit) {
  std::apply([&](auto &...members) { (visit(members), ...); },
             std::tie(self.kind, self.firstSteps_, self.trials_, self.probedWith_, self.reorderedWith_,
                      self.reliesOnSignals_, self.tracesOverflow_, self.polls_, self.unsetFields_, self.suspects_,
                      self.signals_, self.findings_));
}

Reruns Reruns::decode(std::string_view bytes) {
  Reruns reruns;
  Reader reader{ByteReader(bytes)};
  if (!bytes.empty()) forEachMember(reruns, std::ref(reader));
  return reruns;
}

std::string Reruns::encode() const {
  Writer writer;
  forEachMember(*this, std::ref(writer));
  return writer.bytes;
}

std::set<Reruns::Write> Reruns::writersOf(bool polls) const {
  std::set<Write> writers = polls ? signals_ : std::set<Write>();
  for (const auto &[read, write] : suspects_) {
    if (polls_.contains(read) == polls) writers.insert(write);
  }
  return writers;
}

void Reruns::prepare(Machine &machine, HeldWrites &writes) const {
  machine.hindsight.polls.keys = polls_;
  machine.hindsight.tracesOverflow = tracesOverflow_ && kind == Kind::Last;
  machine.hindsight.unsetFields = unsetFields_;
  if (holdsWrites()) writes.choose(writersOf(kind == Kind::Reordered), kind == Kind::Probe);
}

void Reruns::learn(const Machine &machine) {
  const Leads &leads = machine.leads;
  const auto keyOf = [&](const Leads::Write &write) { return Write(machine.sites.keyOf(write.site), write.core); };
  for (const SiteId poll : leads.polls) polls_.insert(machine.sites.keyOf(poll));
  for (const auto &[read, write] : leads.suspects) suspects_.emplace(machine.sites.keyOf(read), keyOf(write));
  for (const Leads::Write &signal : leads.signals) signals_.insert(keyOf(signal));
  reliesOnSignals_ |= leads.reliesOnSignals;
  unsetFields_.insert(leads.unsetFields.begin(), leads.unsetFields.end());
}

std::optional<Reruns::Kind> Reruns::choose(const Leads &leads) {
  constexpr uint32_t kMostTrials = 10;
  if (kind == Kind::First && leads.hasZeroField) return Kind::Tiling;
  const auto known = static_cast<uint32_t>(polls_.size() + suspects_.size() + 1);
  if (++trials_ <= kMostTrials) {
    if (!writersOf(false).empty() && std::exchange(probedWith_, known) != known) return Kind::Probe;
    const auto polls = static_cast<uint32_t>(polls_.size() + 1);
    if ((reliesOnSignals_ || !polls_.empty()) && !writersOf(true).empty() &&
        std::exchange(reorderedWith_, polls) != polls)
      return Kind::Reordered;
  }
  const bool hasNews = tracesOverflow_ || !polls_.empty() || !unsetFields_.empty() || !findings_.empty();
  return hasNews ? std::optional(Kind::Last) : std::nullopt;
}

std::optional<Reruns> Reruns::conclude(const Machine &machine, uint64_t steps,
                                       std::vector<Diagnostic> &diagnostics) const {
  for (const Diagnostic &finding : kind == Kind::Last ? std::span(findings_) : std::span<const Diagnostic>()) {
    if (std::ranges::none_of(diagnostics, [&](const Diagnostic &each) { return isRepeatOf(finding, each); }))
      diagnostics.push_back(finding);
  }
  dropSymptomsOfRaces(diagnostics);
  const Leads &leads = machine.leads;
  if (kind == Kind::Last) return std::nullopt;
  Reruns next = *this;
  next.learn(machine);
  if (kind == Kind::First) {
    next.firstSteps_ = steps;
    next.tracesOverflow_ = leads.hasNonFiniteOutput;
  }
  if (kind == Kind::Reordered) {
    next.findings_.clear();
    std::ranges::copy_if(diagnostics, std::back_inserter(next.findings_), dependsOnOrder);
  }
  const std::optional<Kind> chosen = next.choose(leads);
  if (!chosen) return std::nullopt;
  next.kind = *chosen;
  return next;
}

} // namespace aicore
