// double-buffer: queues of one buffer, where a second would let their pipes overlap.
#include "observers/advice/what_if.h"

namespace aicore::advice {
namespace {

constexpr Code kDoubleBuffer{"double-buffer"};
constexpr size_t kMostLines = 12;
/// Added to the event of a second buffer.
constexpr uint32_t kSecondEvent = 1 << 20;

/// Calls of InitBuffer.
using Lines = std::map<WhatIf::Key, SiteId>;

/// How far a buffer moves up, and the size of the second that it gains, or 0.
struct Move {
  int64_t shift = 0, second = 0;
};
/// By core and buffer.
using Layout = std::vector<std::vector<Move>>;

bool isSingle(const PipeState &pipe, const Buffer &buffer) {
  if (buffer.queue == 0 || buffer.isPlaced) return false;
  const Queue &queue = pipe.queues[buffer.queue - 1];
  return queue.bufferCount == 1 && queue.producer != queue.consumer;
}

/// Nothing if it does not fit.
std::optional<Layout> layoutOf(const WhatIf &launch, const Lines &doubled) {
  Layout layout;
  for (const PipeState &pipe : launch.listing.pipes) {
    std::vector<Move> &moves = layout.emplace_back();
    std::array<int64_t, kSpaceCount> shifts{};
    int64_t buffers = 0;
    for (const Buffer &buffer : pipe.buffers) {
      Move &move = moves.emplace_back();
      if (buffer.isPlaced) continue;
      const Space space = launch.machine.chip.spaceOf(buffer.position).value_or(Space::UB);
      int64_t &shift = shifts[static_cast<size_t>(space)];
      // A TPipe that has been reset starts again.
      if (buffer.range.begin == 0) shift = 0;
      const bool doubles = isSingle(pipe, buffer) && doubled.contains(launch.keyOf(buffer.created));
      move = {shift, doubles ? buffer.range.end - buffer.range.begin : 0};
      shift += move.second;
      buffers += doubles ? 2 : 1;
      if (buffer.range.end + shift > launch.roomIn(space) || buffers > kMostBuffers) return std::nullopt;
    }
  }
  return layout;
}

double cyclesWith(const WhatIf &launch, const Layout &layout) {
  // By core and buffer: how often it has been handed out.
  std::vector<std::vector<uint32_t>> claims(layout.size());
  return launch.cyclesOf(launch.edited([&layout, claims](Item &item) mutable {
    const std::vector<Move> &moves = layout[item.head.core];
    std::vector<uint32_t> &turns = claims[item.head.core];
    turns.resize(moves.size());
    const auto isSecond = [&](size_t buffer, uint32_t ahead) {
      return moves[buffer].second != 0 && (turns[buffer] + ahead) % 2 == 0;
    };
    if (item.kind == Item::Kind::BlockEnd) turns.clear();
    if (item.kind == Item::Kind::Claim && item.writes[0].footprint.buffer <= turns.size())
      ++turns[item.writes[0].footprint.buffer - 1];
    if (const size_t buffer = item.head.event.id - EventToken::kFirstQueueId - 1;
        (item.is(InstructionKind::Set) || item.is(InstructionKind::Wait)) && buffer < moves.size() &&
        isSecond(buffer, item.head.operation == &operations::kAllocTensor ? 1 : 0))
      item.head.event.id += kSecondEvent;
    item.forEachFootprint([&](Footprint &footprint) {
      const size_t buffer = footprint.buffer - size_t{1};
      if (footprint.space != Space::GM && buffer < turns.size())
        footprint.base += moves[buffer].shift + (isSecond(buffer, 0) ? moves[buffer].second : 0);
    });
  }));
}

/// Those whose buffer is handed out again, by how long that has to wait.
std::vector<SiteId> reusedQueues(const WhatIf &launch) {
  std::map<WhatIf::Key, std::pair<double, SiteId>> reused;
  std::set<std::pair<SiteId, uint32_t>> seen;
  launch.play([&](Item &item) {
    if (item.head.operation != &operations::kAllocTensor) return true;
    const PipeState &pipe = launch.listing.pipes[item.head.core];
    const size_t id = item.head.event.id - EventToken::kFirstQueueId - 1;
    if (id >= pipe.buffers.size() || !isSingle(pipe, pipe.buffers[id]) || !seen.emplace(item.head.site, id).second)
      return true;
    auto &[stalled, created] = reused[launch.keyOf(pipe.buffers[id].created)];
    stalled += launch.timeAt(item.head.site).stalled;
    created = pipe.buffers[id].created;
    return true;
  });
  std::multimap<double, SiteId, std::greater<>> ranked;
  for (const auto &[key, each] : reused) ranked.insert(each);
  std::vector<SiteId> sites;
  for (const auto &[stalled, site] : ranked) {
    if (sites.size() < kMostLines) sites.push_back(site);
  }
  return sites;
}

} // namespace

void adviseOnQueues(WhatIf &launch) {
  const auto hasSingle = [](const PipeState &pipe) {
    return std::ranges::any_of(pipe.buffers, [&](const Buffer &buffer) { return isSingle(pipe, buffer); });
  };
  if (std::ranges::none_of(launch.listing.pipes, hasSingle)) return;
  // One queue alone often gains nothing, so start from all that fit.
  const std::vector<SiteId> queues = reusedQueues(launch);
  Lines lines;
  for (const SiteId site : queues) {
    lines.emplace(launch.keyOf(site), site);
    if (!layoutOf(launch, lines)) lines.erase(launch.keyOf(site));
  }
  const auto cyclesOf = [&](const Lines &doubled) {
    const std::optional<Layout> layout = layoutOf(launch, doubled);
    return layout && !doubled.empty() ? cyclesWith(launch, *layout) : launch.actual.cycles;
  };
  const double best = cyclesOf(lines);
  if (!launch.gains(best)) return;
  double cycles = best;
  for (size_t i = queues.size(); i-- > 0;) {
    Lines fewer = lines;
    if (fewer.erase(launch.keyOf(queues[i])) == 0) continue;
    if (const double without = cyclesOf(fewer); launch.gains(without) && without <= 1.005 * best) {
      lines = std::move(fewer);
      cycles = without;
    }
  }
  std::vector<Location> locations;
  for (const auto &[key, site] : lines) locations.push_back(launch.at(site, "give it 2 buffers"));
  launch.offer(
      kDoubleBuffer, cycles,
      lines.size() == 1
          ? "With one buffer, the pipes on each side of this queue take turns. Give it a second, which fits."
          : "With one buffer, the pipes on each side of these queues take turns. Give each a second, which fits.",
      std::move(locations));
}

} // namespace aicore::advice
