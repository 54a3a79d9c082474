// Source locations with the calls that led to them, interned so that an instruction carries only a number.
#pragma once

#include <deque>
#include <map>
#include <optional>
#include <set>
#include <tuple>
#include <vector>

#include "aicore/abi.h"
#include "base/report/diagnostic.h"
#include "model/operation/operation.h"

namespace aicore {

using SiteId = uint32_t;

struct SiteInfo {
  std::string api;
  Location location;
  /// The call of the function that it is in, whose `api` is that function. A kernel's own line has none.
  std::optional<SiteId> caller{};
  CallRole role = roleOf(api);
};

class Sites {
public:
  /// As reached through the calls that are open now.
  SiteId intern(const abi::Site &site) { return site.pinned != 0 ? site.pinned - 1 : reached(alone(site)); }
  SiteId intern(std::string_view api, std::string_view file, uint32_t line, std::optional<SiteId> caller = {});
  /// For a site that has no caller yet.
  SiteId reached(SiteId site) {
    const uint64_t chain = top()->chain;
    if (chain == 0) return site;
    RecentChain &recent = recentChains_[((chain >> 32) + site) % kRecent];
    if (recent.chain != chain || recent.alone != site) recent = {chain, site, calledFrom(site, top())};
    return recent.id;
  }

  /// The program's innermost call. Whoever switches between cores or threads saves it and puts it back.
  const abi::CallFrame *&top() { return *top_; }
  void clearCalls() { top() = &kRoot; }
  void followCalls(const abi::CallFrame **top) { top_ = top; }

  const SiteInfo &operator[](SiteId id) const { return all_[id]; }
  /// The site's location with a label, and its callers.
  Location at(SiteId id, Text label) const;
  /// Names the site in any run of the program.
  std::string keyOf(SiteId id) const;

private:
  static constexpr size_t kRecent = 1024;
  static constexpr abi::CallFrame kRoot{};

  struct Recent {
    abi::Site site{};
    SiteId id = 0;
  };

  struct RecentChain {
    uint64_t chain = 0;
    SiteId alone = 0, id = 0;
  };

  std::deque<SiteInfo> all_;
  std::map<std::tuple<uint32_t, std::optional<SiteId>, std::string, std::string>, SiteId> ids_;
  std::vector<Recent> recent_ = std::vector<Recent>(kRecent);
  std::vector<RecentChain> recentChains_ = std::vector<RecentChain>(kRecent);
  /// A native program keeps no list of calls.
  const abi::CallFrame *noCalls_ = &kRoot;
  const abi::CallFrame **top_ = &noCalls_;

  SiteId alone(const abi::Site &site) {
    Recent &recent = recent_[(site.line * 31 + (reinterpret_cast<uintptr_t>(site.api) >> 2)) % kRecent];
    if (recent.site.line != site.line || recent.site.api != site.api || recent.site.file != site.file) {
      recent = {site, intern(site.api, site.file, site.line)};
    }
    return recent.id;
  }
  SiteId calledFrom(SiteId site, const abi::CallFrame *frame, int depth = 0);
};

/// Sites that an earlier run has named by their keys.
class KnownSites {
public:
  std::set<std::string> keys;

  bool has(const Sites &sites, SiteId id) const {
    if (keys.empty()) return false;
    if (id >= answers_.size()) answers_.resize(id + 1);
    return answers_[id] ? *answers_[id] : answers_[id].emplace(keys.contains(sites.keyOf(id)));
  }

private:
  mutable std::vector<std::optional<bool>> answers_;
};

/// The user's own names, for messages. Nothing is decided by them.
class TensorNames {
public:
  virtual ~TensorNames() = default;
  /// The variable in that argument of the call, or the one that a method is called on; or nothing.
  virtual std::string nameAt(SiteId site, size_t argument) = 0;
};

} // namespace aicore
