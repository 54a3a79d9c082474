// The line between a block's vector cores and its cube core.
#include <cstdlib>
#include <vector>

#include "aicore/ascendc/cross_core.h"
#include "rules.h"

namespace aicore::sdk::matmul {
namespace {

void receive(const abi::Site &site, void *message) {
  abi::aicore_service_wait(&site);
  waitIf(true, &site);
  abi::aicore_service_take(&site, message);
}

Link::Role roleOf(const abi::Site &site, bool isCubeOnly) {
  const bool hasCube = abi::aicore_core_query(&site, abi::CoreQuery::IsCube) != 0;
  if (isCubeOnly || abi::aicore_service_clients(&site) == 0) return hasCube ? Link::Role::Direct : Link::Role::Idle;
  return hasCube ? Link::Role::Server : Link::Role::Client;
}

void answer(Request request, int32_t clients) {
  const bool isByTile = request.action == Action::EachTile;
  for (int64_t reply = 0; reply < (isByTile ? request.job.tiles() : 1); ++reply) {
    if (isByTile) request.tile = reply;
    abi::aicore_begin_steps(&request.job.site);
    execute(request);
    const abi::Pipe last = request.action == Action::Multiply ? abi::Pipe::M : abi::Pipe::FIX;
    for (int32_t client = 0; client < clients; ++client) {
      if (request.isJoint || client == request.client)
        abi::aicore_service_send(&request.job.site, last, client, nullptr, 0);
    }
  }
}

/// Each client's requests are taken in order, and a joint one only beside those of the others.
class Inbox {
public:
  explicit Inbox(int32_t clients) : queues_(clients) {}

  void add(const Request &request) { queues_[request.client].push_back({arrivals_++, request}); }

  /// The oldest that can be carried out, of `holder` if there is one.
  std::optional<Request> take(std::optional<int32_t> holder) {
    if (std::ranges::all_of(queues_,
                            [](const Queue &queue) { return !queue.empty() && queue.front().request.isJoint; })) {
      Request joint = queues_.front().front().request;
      for (Queue &queue : queues_) {
        if (joint.action != Action::All) joint = queue.front().request;
        queue.erase(queue.begin());
      }
      return joint;
    }
    Queue *oldest = nullptr;
    for (Queue &queue : queues_) {
      if (queue.empty() || queue.front().request.isJoint || (holder && queue.front().request.client != *holder))
        continue;
      if (oldest == nullptr || queue.front().arrival < oldest->front().arrival) oldest = &queue;
    }
    if (oldest == nullptr) return {};
    const Request request = oldest->front().request;
    oldest->erase(oldest->begin());
    return request;
  }

private:
  struct Entry {
    int64_t arrival;
    Request request;
  };
  using Queue = std::vector<Entry>;

  std::vector<Queue> queues_;
  int64_t arrivals_ = 0;
};

} // namespace

Link::Link(bool isCubeOnly, AnyPointer<const void> workspace, Caller at) : site_(at("REGIST_MATMUL_OBJ").site) {
  role = roleOf(site_, isCubeOnly);
  if (role != Role::Client) return;
  clientWorkspace_ = static_cast<const uint8_t *>(workspace.pointer);
  if (abi::aicore_buffered_bytes(&site_) == 0) return;
  abi::failWith(&site_, abi::Fault::ParameterRange, "{} comes after InitBuffer, but its page asks for it before",
                {site_.api}, "", abi::Outcome::Warning);
}

// Staged operands that a request may still need are left to the end of the run.
Link::~Link() {
  for (const Slot &slot : slots) {
    for (const std::span<uint8_t> memory : slot.staging) {
      if (!memory.empty() && received_ == promised_) abi::aicore_service_memory(&site_, memory.data(), 0);
    }
  }
  if (owedWaits > 0) {
    abi::failWith(&lastAwaited, abi::Fault::ParameterRange, "{} promises a wait that never comes", {lastAwaited.api},
                  "Call WaitIterateAll or WaitIterateBatch once for each such call.", abi::Outcome::Warning);
  }
  Request quit{.action = Action::Quit, .job = {.site = site_}, .sharedProducts = sharedProducts};
  if (role == Role::Client) send(quit, 0);
}

bool Link::begin() {
  forbid(site_, {{objects > 1 && tilings_ != objects, "several objects, unless a tiling follows each"}},
         abi::Outcome::Warning);
  if (clientWorkspace_) abi::aicore_become_client(&site_, *clientWorkspace_, objects);
  if (role == Role::Server) serve();
  return role == Role::Server;
}

uint64_t Link::send(Request &request, int64_t replies) {
  abi::Site &site = request.job.site;
  site.pinned = abi::aicore_pin_site(&site);
  request.client = static_cast<int32_t>(abi::aicore_core_query(&site, abi::CoreQuery::SubBlockIndex));
  abi::aicore_service_send(&site, abi::Pipe::MTE3, 0, &request, sizeof request);
  return promised_ += replies;
}

uint8_t *Link::waitFor(const abi::Site &site, uint64_t ticket) {
  uint8_t *staged = nullptr;
  for (; received_ < ticket; ++received_) receive(site, static_cast<void *>(&staged));
  return staged;
}

abi::Tensor Link::stage(const abi::Site &site, Slot &slot, Staging purpose, const abi::Tensor &typed,
                        int64_t elements) {
  waitFor(site, promised_);
  std::span<uint8_t> &memory = slot.staging[purpose];
  if (const int64_t bytes = alignUp(elements * typed.elementBytes, kBlockBytes); std::ssize(memory) < bytes)
    memory = {abi::aicore_service_memory(&site, memory.data(), bytes), static_cast<size_t>(bytes)};
  return stagedAt(memory.data(), typed);
}

void Link::announce(const abi::Site &site, uint8_t *staged) const {
  for (int32_t client = 0; client < abi::aicore_service_clients(&site); ++client)
    abi::aicore_service_send(&site, abi::Pipe::FIX, client, static_cast<const void *>(&staged), sizeof staged);
}

// From its Iterate until it takes the tile, a client has L0C to itself, and the other's requests wait.
void Link::serve() {
  const int32_t clients = abi::aicore_service_clients(&site_);
  Inbox inbox(clients);
  std::optional<int32_t> holder;
  for (int32_t running = clients; running > 0;) {
    const std::optional<Request> request = inbox.take(holder);
    if (!request) {
      Request received{};
      receive(site_, &received);
      inbox.add(received);
      continue;
    }
    holder =
        request->action == Action::Multiply || request->keepsResult ? std::optional(request->client) : std::nullopt;
    if (request->action != Action::Quit) {
      answer(*request, clients);
    } else if (running-- == clients) {
      sharedProducts = request->sharedProducts;
    } else if (sharedProducts != request->sharedProducts) {
      abi::failWith(&site_, abi::Fault::ParameterRange,
                    "the vector cores of a block share a matrix, but call IterateAll {} and {} times",
                    {sharedProducts, request->sharedProducts}, "Make up the number with calls whose fakeMsg is true.",
                    abi::Outcome::Error);
    }
  }
  execute({.action = Action::Release, .job = {.site = site_}});
}

void order(const abi::Site &site, abi::Pipe from, abi::Pipe to) {
  constexpr int64_t kLibraryEvent = 7;
  abi::aicore_event(&site, abi::EventAction::Set, {from, to}, kLibraryEvent);
  abi::aicore_event(&site, abi::EventAction::Wait, {from, to}, kLibraryEvent);
}

void fail(const abi::Site &site, abi::Fault fault, const char *message, const char *help,
          std::initializer_list<abi::MessageArgument> arguments) {
  abi::failWith(&site, fault, message, arguments, help);
  std::abort();
}

} // namespace aicore::sdk::matmul
