// Which run of the program comes next. Most programs need only the first. The others are deterministic too, so a
// verdict never depends on which core happened to go first.
#pragma once

#include "base/report/report.h"
#include "runtime/held_writes.h"

namespace aicore {

class Reruns {
public:
  enum class Kind : uint8_t {
    First,
    /// Starts the tiling data with other bytes than zeros, and stops after the tiling function.
    Tiling,
    /// Holds back writes that race with small reads, to see which of those reads wait.
    Probe,
    /// Holds back the writes that polls wait for, so that cores go on in another order.
    Reordered,
    /// As the first, with all that the trials have shown.
    Last
  };

  Kind kind = Kind::First;

  static Reruns decode(std::string_view bytes);
  std::string encode() const;

  /// Its report and its output are dropped.
  bool isTrial() const { return kind != Kind::First && kind != Kind::Last; }
  bool holdsWrites() const { return kind == Kind::Probe || kind == Kind::Reordered; }
  uint64_t mostSteps() const { return 4 * firstSteps_ + (uint64_t{1} << 25); }
  void prepare(Machine &machine, HeldWrites &writes) const;

  /// Adds what only the trials have found to `diagnostics`. Returns the next run, if one is needed.
  std::optional<Reruns> conclude(const Machine &machine, uint64_t steps, std::vector<Diagnostic> &diagnostics) const;

private:
  using Write = HeldWrites::Key;

  uint64_t firstSteps_ = 0;
  uint32_t trials_ = 0;
  /// What each kind of trial last knew, so that it is repeated only when there is more.
  uint32_t probedWith_ = 0, reorderedWith_ = 0;
  bool reliesOnSignals_ = false, tracesOverflow_ = false;
  std::set<std::string> polls_, unsetFields_;
  std::set<std::pair<std::string, Write>> suspects_;
  std::set<Write> signals_;
  std::vector<Diagnostic> findings_;

  /// Calls `visit` with each member in turn.
  template <typename Self, typename Visitor> static void forEachMember(Self &self, Visitor visit);
  void learn(const Machine &machine);
  std::set<Write> writersOf(bool polls) const;
  std::optional<Kind> choose(const Leads &leads);
};

} // namespace aicore
