#include "frontend/dialect/selection.h"

#include <map>
#include <unordered_set>
#include <utility>

namespace aicore {
namespace {

using Kind = Declaration::Kind;

class Selector {
public:
  Selector(const std::vector<const Outline *> &units, const Demand &demand)
      : units_(units), demand_(demand), named_(demand.names.begin(), demand.names.end()) {
    named_.insert("main");
    for (const Outline *outline : units) {
      selections_.emplace_back(outline->declarations.size(), Presence::Absent);
      for (const Declaration &each : outline->declarations) {
        if (each.isDevice && !outline->isKernel(each)) deviceNames_.insert(outline->nameOf(each));
        if (each.isDevice) deviceClasses_.insert(each.owner);
      }
    }
    if (demand.side == Side::Device) named_.erase("main");
  }

  std::vector<Selection> run() {
    for (bool grew = true; std::exchange(grew, false);) {
      for (size_t unit = 0; unit < units_.size(); ++unit) {
        // Backwards, because a declaration names mostly earlier ones.
        for (size_t i = selections_[unit].size(); i-- > 0;) grew |= visit(*units_[unit], i, selections_[unit]);
      }
    }
    for (size_t unit = 0; unit < units_.size(); ++unit) dropRepeats(*units_[unit], selections_[unit]);
    return std::move(selections_);
  }

private:
  const std::vector<const Outline *> &units_;
  const Demand &demand_;
  std::vector<Selection> selections_;
  std::unordered_set<std::string_view> named_, presentClasses_, deviceNames_, deviceClasses_;

  bool fails(const Outline &outline, const Declaration &each) const {
    return std::ranges::any_of(demand_.failures, [&](const Location &failure) {
      return outline.unit.fileOf(each.begin).path == failure.file && outline.tokens[each.begin].line <= failure.line &&
             failure.line <= outline.tokens[each.end - 1].line;
    });
  }

  bool isNamed(const Outline &outline, const Declaration &each) const {
    if (each.isSpecial) return named_.contains(each.owner);
    return std::ranges::any_of(each.names, [&](size_t name) { return named_.contains(outline.tokens[name].text); });
  }

  /// Something that nothing names may still act: as a constructor, an operator, a specialisation or a directive.
  bool mayActUnnamed(const Declaration &each) const {
    const bool mayBeVariable = each.kind == Kind::Variable || (each.isFunction() && !each.isDefinition());
    return each.kind == Kind::Other || each.isSpecialisation || each.isSpecial || !each.owner.empty() ||
           (mayBeVariable && demand_.side == Side::Host);
  }

  bool isWanted(const Outline &outline, const Declaration &each) const {
    const bool onDevice = demand_.side == Side::Device;
    if (outline.isGenerated(each) && each.isDefinition()) return demand_.hasHarness;
    if (each.parent && !each.isFunction()) return true;
    // The run uses what an operator registers, though nothing names it.
    if (!onDevice && outline.nameOf(each).starts_with("aicoreRegistered")) return true;
    if (onDevice &&
        (each.isFunction() ? each.isDevice : each.open != 0 && deviceClasses_.contains(outline.nameOf(each))))
      return true;
    const bool isShared = outline.has(each, "__host__") ? each.isDevice : outline.has(each, "__host_aicore__");
    const bool isForeign =
        each.isFunction() && !isShared && !outline.isKernel(each) && (onDevice ? !each.isConstexpr : each.isDevice);
    if (isForeign) {
      const bool isHidden =
          onDevice && (each.owner.empty() || fails(outline, each)) && deviceNames_.contains(outline.nameOf(each));
      return each.isVirtual || (isNamed(outline, each) && !isHidden) ||
             (!onDevice && each.isSpecial && each.owner.empty());
    }
    if (isNamed(outline, each) && (!each.isSpecial || (!each.owner.empty() && !demand_.lacksHeaders))) return true;
    return (!demand_.isOnlyUsed || mayActUnnamed(each)) && !fails(outline, each);
  }

  /// The other side's code may not compile here: address spaces are empty on the host, and only it launches.
  bool keepsBody(const Outline &outline, const Declaration &each) const {
    if (!each.isDefinition() || each.isConstexpr || outline.isGenerated(each)) return true;
    if (demand_.side == Side::Device) return each.isDevice || !holdsLaunch(outline.bodyOf(each));
    if (outline.isKernel(each)) return false;
    return !each.isDevice || outline.has(each, "__host__") || outline.has(each, "__host_aicore__") ||
           std::ranges::none_of(outline.tokensOf(each), isAddressSpace);
  }

  bool visit(const Outline &outline, size_t index, Selection &selection) {
    const Declaration &each = outline.declarations[index];
    const bool hasClass = each.parent ? selection[*each.parent] != Presence::Absent
                                      : each.owner.empty() || presentClasses_.contains(each.owner);
    if (selection[index] != Presence::Absent || !hasClass || !isWanted(outline, each)) return false;
    const bool isWhole = keepsBody(outline, each), isClass = !each.isFunction() && each.open != 0;
    if (!isWhole && (each.isSpecial || (!each.parent && !each.owner.empty()))) return false;
    selection[index] = isWhole ? Presence::Whole : Presence::Declared;
    if (isClass) presentClasses_.insert(outline.nameOf(each));
    // It needs the template that it specialises, whatever else does.
    if (each.isSpecialisation) named_.insert(outline.nameOf(each));
    auto name = each.names.begin();
    for (size_t i = each.begin; i < each.end; ++i) {
      if (i == each.open && i != 0 && (isClass || !isWhole)) i = each.close;
      while (name != each.names.end() && *name < i) ++name;
      const Token &token = outline.tokens[i];
      if (token.isIdentifier() && !token.is(each.owner) && (name == each.names.end() || *name != i))
        named_.insert(token.text);
    }
    return true;
  }

  /// Overloads that differ only in address spaces are one function on the host.
  void dropRepeats(const Outline &outline, Selection &selection) const {
    std::set<std::tuple<std::optional<size_t>, std::string, std::string_view>> seen;
    for (size_t i = 0; demand_.side == Side::Host && i < selection.size(); ++i) {
      const Declaration &each = outline.declarations[i];
      if (selection[i] == Presence::Absent || !each.isFunction() || !each.isDevice || outline.isKernel(each) ||
          (selection[i] == Presence::Whole && each.isDefinition()) ||
          std::ranges::none_of(outline.parametersOf(each), isAddressSpace))
        continue;
      if (each.isSpecial || !seen.emplace(each.parent, each.scope, outline.nameOf(each)).second)
        selection[i] = Presence::Absent;
    }
  }
};

} // namespace

std::vector<Selection> select(const std::vector<const Outline *> &units, const Demand &demand) {
  return Selector(units, demand).run();
}

std::vector<bool> reachedFrom(const Outline &outline, const std::vector<size_t> &roots) {
  std::multimap<std::string_view, size_t> byName;
  for (size_t i = 0; i < outline.declarations.size(); ++i) {
    const Declaration &each = outline.declarations[i];
    if (!each.owner.empty()) byName.emplace(each.owner, i);
    for (const size_t name : each.names) {
      if (each.owner.empty() && !outline.isKernel(each)) byName.emplace(outline.tokens[name].text, i);
    }
  }
  std::vector<bool> isReached(outline.declarations.size());
  for (std::vector<size_t> pending = roots; !pending.empty();) {
    const size_t next = pending.back();
    pending.pop_back();
    if (isReached[next]) continue;
    isReached[next] = true;
    const Declaration &each = outline.declarations[next];
    for (size_t i = each.begin; i < each.end; ++i) {
      if (isAfterMemberAccess(outline.tokens, i)) continue;
      const auto [first, last] = byName.equal_range(outline.tokens[i].text);
      for (auto named = first; named != last; ++named) pending.push_back(named->second);
      byName.erase(first, last);
    }
  }
  return isReached;
}

bool holdsLaunch(Tokens tokens) {
  constexpr std::array<std::string_view, 3> kOpening{"<", "<", "<"};
  return !std::ranges::search(tokens, kOpening, {}, &Token::text).empty() || mentions(tokens, {"aicoreArguments"});
}

} // namespace aicore
