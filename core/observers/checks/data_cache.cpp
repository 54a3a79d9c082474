#include "observers/checks/data_cache.h"

#include <fmt/format.h>

#include "aicore/sizes.h"
#include "model/stream/raw_batch.h"
#include "observers/checks/byte_marks.h"

namespace aicore {

void DataCache::onLaunch(const LaunchInfo & /*launch*/) {
  lines_.clear();
  held_.clear();
  flushes_.clear();
}

// The compiler flushes the cache when a kernel ends, but no other core is ordered after that.
void DataCache::onBlockEnd(uint32_t core) { dropAll(core, std::nullopt); }

void DataCache::onInstruction(const Instruction &instruction) {
  if (instruction.operation == &operations::kCachePreload) return preload(instruction);
  const bool isCached =
      instruction.kind() == InstructionKind::Scalar && !instruction.bypassesCache && !instruction.isAtomic;
  if (instruction.kind() == InstructionKind::CacheFlush) flushes_[instruction.core] = {instruction.site, ++time_};
  if (instruction.kind() == InstructionKind::DataBarrier) barriers_[instruction.core] = ++time_;
  if (lines_.empty() && !isCached) return;
  Party party{races_.now(instruction.core, Pipe::S), instruction.block, instruction.site};
  if (instruction.kind() == InstructionKind::CacheFlush) {
    const Footprint *flushed = instruction.flushed;
    if (instruction.bypassesCache) reportDiscarded(party);
    if (flushed == nullptr) return dropAll(instruction.core, party.moment);
    const ByteRange bytes = flushed->extent();
    warnOfStoresBefore(party, *flushed);
    for (int64_t line = bytes.begin / kLineBytes; line * kLineBytes < bytes.end; ++line)
      drop(instruction.core, {flushed->allocation, line}, party.moment);
    return;
  }
  party.moment.pipe = instruction.pipe;
  const auto access = [&](const Footprint &footprint, bool isWrite) {
    if (footprint.space != Space::GM) return;
    if (isCached) scalarAccess(party, footprint.allocation, footprint.extent(), isWrite);
    else uncachedAccess(party, footprint, isWrite);
    if (isWrite && instruction.bypassesCache && !instruction.isAtomic) warnOfPendingWriteBack(party, footprint);
  };
  for (const Footprint &read : instruction.reads) access(read, false);
  for (const Write &write : instruction.writes) access(write.footprint, true);
}

void DataCache::preload(const Instruction &instruction) {
  const Footprint &byte = *instruction.flushed;
  if (isStaticData(Space::GM, byte.allocation)) return;
  fill({races_.now(instruction.core, Pipe::S), instruction.block, instruction.site},
       {byte.allocation, byte.base / kLineBytes}, 0);
}

void DataCache::onRawAccesses(const RawBatch &batch) {
  const auto isCached = [](const RawAccess &raw) { return !raw.byThread() && !raw.isAtomic; };
  const auto matters = [&](const RawAccess &raw) {
    return raw.space == Space::GM && (isCached(raw) || !lines_.empty());
  };
  if (std::ranges::none_of(batch.sources(), matters)) return;
  for (const RawAccess &raw : batch) {
    if (!matters(raw)) continue;
    findings_.nextStep();
    const Party party{races_.now(raw.core, Pipe::S),
                      static_cast<uint32_t>(findings_.machine.cores[raw.core].block.index), raw.site};
    if (isCached(raw)) scalarAccess(party, raw.allocation, raw.range(), raw.isWrite);
    else uncachedAccess(party, {.allocation = raw.allocation, .base = raw.offset, .runBytes = raw.bytes}, raw.isWrite);
  }
}

// A write that is not ordered before the fill may come after it on the chip, whichever ran first here. The race check
// speaks for the bytes that are wanted now.
DataCache::Copy &DataCache::fill(const Party &party, LineId line, uint64_t wanted) {
  std::vector<Copy> &copies = lines_[line];
  const auto held = std::ranges::find_if(
      copies, [&](const Copy &copy) { return !copy.isGone && copy.holder.sharesCacheWith(party); });
  if (held != copies.end()) return *held;
  Copy copy{party};
  const int64_t start = line.second * kLineBytes;
  races_.historyOf(line.first).forEachIn({start, start + kLineBytes}, [&](const Access &access, ByteRange bytes) {
    const Party writer{access.moment, access.block, access.site};
    const bool isOwnStore = writer.sharesCacheWith(party) && access.moment.pipe == Pipe::S;
    const uint64_t changed = ByteMarks::maskOf(bytes, start) & ~wanted;
    if (!access.traits.isWrite || isOwnStore || changed == 0 ||
        races_.precedes(access.moment, access.block, party.moment, party.block))
      return;
    copy.stale |= changed;
    copy.outdater = writer;
  });
  held_[party.moment.core].insert(line);
  return copies.emplace_back(copy);
}

void DataCache::scalarAccess(const Party &party, uint32_t allocation, ByteRange bytes, bool isWrite) {
  if (isStaticData(Space::GM, allocation)) return;
  if (findings_.machine.gm[allocation].isSsBuffer) return checkSsBufferAccess(party.site, bytes.begin);
  for (LineId line{allocation, bytes.begin / kLineBytes}; line.second * kLineBytes < bytes.end; ++line.second) {
    const uint64_t wanted = ByteMarks::maskOf(bytes, line.second * kLineBytes);
    Copy &own = fill(party, line, wanted);
    if (isWrite) {
      own.holder = party;
      own.storedAt = ++time_;
      own.dirty |= wanted;
      own.stale &= ~wanted;
    }
    if ((isWrite ? own.stale : own.stale & wanted) != 0)
      report(isWrite ? Fault::LostUpdate : Fault::StaleRead, line, party, own.outdater);
    meetCopies(party, line, lines_[line], wanted, isWrite, true);
  }
}

void DataCache::uncachedAccess(const Party &party, const Footprint &footprint, bool isWrite) {
  const auto first = lines_.lower_bound({footprint.allocation, 0});
  if (first == lines_.end() || first->first.first != footprint.allocation) return;
  footprint.forEachSpan([&](ByteRange span) {
    const LineId last{footprint.allocation, (span.end - 1) / kLineBytes};
    for (auto line = lines_.lower_bound({footprint.allocation, span.begin / kLineBytes});
         line != lines_.end() && line->first <= last; ++line) {
      meetCopies(party, line->first, line->second, ByteMarks::maskOf(span, line->first.second * kLineBytes), isWrite,
                 false);
    }
  });
}

void DataCache::meetCopies(const Party &party, LineId line, std::vector<Copy> &copies, uint64_t bytes, bool isWrite,
                           bool isCached) {
  for (Copy &copy : copies) {
    const bool isOwn = copy.holder.sharesCacheWith(party);
    if (isOwn && (isCached || copy.isGone)) continue;
    if (copy.flushedAt && (races_.precedes(*copy.flushedAt, copy.holder.block, party.moment, party.block) ||
                           (!isWrite && races_.isPoll(party.site))))
      continue;
    if (isWrite && copy.dirty != 0) {
      report(Fault::LostUpdate, line, copy.holder, party);
    } else if (isWrite) {
      copy.stale |= bytes;
      copy.outdater = party;
    } else if ((copy.dirty & bytes) != 0) {
      report(Fault::NotWrittenBack, line, party, copy.holder, &copy);
    } else if (isCached && copy.dirty != 0) {
      Copy &own = fill(party, line, bytes);
      own.stale |= copy.dirty & ~own.dirty;
      own.outdater = copy.holder;
    }
  }
}

void DataCache::drop(uint32_t core, LineId line, std::optional<Moment> flushedAt) {
  const auto entry = lines_.find(line);
  if (entry == lines_.end()) return;
  std::vector<Copy> &copies = entry->second;
  const auto held =
      std::ranges::find_if(copies, [&](const Copy &copy) { return !copy.isGone && copy.holder.moment.core == core; });
  if (held == copies.end()) return;
  Copy gone = *held;
  copies.erase(held);
  if (gone.dirty != 0) {
    // The core's latest write-back stands in for its earlier ones.
    std::erase_if(copies, [&](const Copy &copy) { return copy.holder.moment.core == core; });
    gone.isGone = true;
    gone.flushedAt = flushedAt;
    gone.goneAt = ++time_;
    copies.push_back(gone);
  }
  if (copies.empty()) lines_.erase(entry);
}

void DataCache::dropAll(uint32_t core, std::optional<Moment> flushedAt) {
  for (const LineId &line : std::exchange(held_[core], {})) drop(core, line, flushedAt);
}

void DataCache::reportDiscarded(const Party &party) {
  for (const LineId &line : held_[party.moment.core]) {
    const auto entry = lines_.find(line);
    if (entry == lines_.end()) continue;
    for (const Copy &copy : entry->second) {
      if (copy.isGone || copy.dirty == 0 || !copy.holder.sharesCacheWith(party)) continue;
      findings_.report(Code::CacheLine, party.site, copy.holder.site, [&]() -> Diagnostic {
        return {Code::CacheLine,
                Severity::Error,
                say("{} discards a store to {} that has not been written back", findings_.api(party.site),
                    findings_.machine.gm[line.first].name),
                "Call asc_dcci_entire_out in its place, which writes back first.",
                {findings_.at(party.site, ""), findings_.at(copy.holder.site, "")}};
      });
    }
  }
}

void DataCache::warnOfStoresBefore(const Party &party, const Footprint &flushed) {
  const auto entry = lines_.find({flushed.allocation, flushed.base / kLineBytes});
  if (entry == lines_.end()) return;
  const uint64_t before = (uint64_t{1} << flushed.base % kLineBytes) - 1;
  for (const Copy &copy : entry->second) {
    if (copy.isGone || (copy.dirty & before) == 0 || !copy.holder.sharesCacheWith(party)) continue;
    findings_.report(Code::CacheLine, party.site, copy.holder.site, [&]() -> Diagnostic {
      return {Code::CacheLine,
              Severity::Warning,
              say("{} may leave out a store that lies before its address in the line", findings_.api(party.site)),
              "Pass the address of the first byte that was stored.",
              {findings_.at(party.site, ""), findings_.at(copy.holder.site, "")}};
    });
  }
}

void DataCache::checkSsBufferAccess(SiteId site, int64_t offset) {
  if (offset % kBlockBytes == 0) return;
  findings_.report(Code::Misaligned, site, site, [&]() -> Diagnostic {
    return {Code::Misaligned,
            Severity::Warning,
            say("{} starts at byte {} of {}, which is not a multiple of 32", findings_.api(site), offset, "SSBuffer"),
            "",
            {findings_.at(site, "")}};
  });
}

void DataCache::warnOfPendingWriteBack(const Party &party, const Footprint &store) {
  const auto entry = lines_.find({store.allocation, store.base / kLineBytes});
  if (entry == lines_.end()) return;
  for (const Copy &copy : entry->second) {
    if (!copy.holder.sharesCacheWith(party) || copy.goneAt <= barriers_[party.moment.core]) continue;
    findings_.report(Code::CacheLine, party.site, copy.holder.site, [&]() -> Diagnostic {
      return {Code::CacheLine,
              Severity::Warning,
              say("the write-back of a flushed line can overwrite what {} stores", findings_.api(party.site)),
              "Put DataSyncBarrier or asc_sync_data_barrier after the flush.",
              {findings_.at(party.site, ""), findings_.at(copy.holder.site, "")}};
    });
  }
}

Text DataCache::cureForStaleRead(const Party &reader) const {
  const auto flush = flushes_.find(reader.moment.core);
  if (flush == flushes_.end())
    return "Call DataCacheCleanAndInvalid on the address after the write is complete and before the read, or use "
           "ReadGmByPassDCache.";
  return say("The flush at {} is of another line, or comes before the write is complete. This line needs one after the "
             "wait for the writer.",
             findings_.lineOf(flush->second.site, reader.site));
}

Text DataCache::cureForUnflushed(const Copy &copy) const {
  const auto flush = flushes_.find(copy.holder.moment.core);
  if (flush == flushes_.end())
    return "Events and barriers do not flush the cache. Call DataCacheCleanAndInvalid after the store, before the "
           "event or the barrier.";
  const Text line = findings_.lineOf(flush->second.site, copy.holder.site);
  if (copy.flushedAt)
    return say("The reader does not wait for the flush at {}. Put an event, a flag or a barrier after it.", line);
  if (flush->second.time < copy.storedAt) return say("The flush at {} comes before this store. Move it after.", line);
  return say("The flush at {} covers one line of 64 bytes, and this store is in another. Flush each line, or pass "
             "CacheLine::ENTIRE_DATA_CACHE.",
             line);
}

void DataCache::report(Fault fault, LineId line, const Party &party, const Party &other, const Copy *unflushed) {
  findings_.report(Code::CacheLine, party.site, other.site, [&]() -> Diagnostic {
    const Text bytes =
        findings_.describeBytes(Space::GM, line.first, {line.second * kLineBytes, (line.second + 1) * kLineBytes});
    const Text &name = findings_.machine.gm[line.first].name;
    const std::string &api = findings_.api(party.site), &otherApi = findings_.api(other.site);
    const auto place = [&](const Party &each, const char *verb) {
      return findings_.at(each.site, say("{} {} the line at {}, {}", findings_.api(each.site), verb, bytes,
                                         findings_.describeCore(each.moment.core, each.block)));
    };
    std::vector places{place(party, fault == Fault::LostUpdate ? "stores into" : "reads from"),
                       place(other, "writes into")};
    switch (fault) {
    case Fault::LostUpdate:
      return {
          Code::CacheLine, Severity::Error,
          say("{} stores into a 64-byte cache line of {} that {} also writes, and the write-back replaces all "
              "of the line",
              api, name, other.sharesCacheWith(party) ? Text(otherApi) : "another core"),
          "Keep each writer's data 64 bytes apart, or write it from UB with DataCopyPad, or use WriteGmByPassDCache.",
          std::move(places)};
    case Fault::StaleRead:
      return {Code::CacheLine, Severity::Error,
              say("{} can read an old value of {} from this core's data cache, which does not see what {} writes", api,
                  name, otherApi),
              cureForStaleRead(party), std::move(places)};
    default:
      return {Code::CacheLine, Severity::Error,
              say("{} reads {} while the value from {} can still be in the writer's data cache", api, name, otherApi),
              cureForUnflushed(*unflushed), std::move(places)};
    }
  });
}

} // namespace aicore
