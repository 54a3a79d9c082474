// Requests from a block's vector cores to its cube core, and the replies. The library gives them their meaning.
#pragma once

#include "model/machine/call.h"

namespace aicore {

int32_t clientCount(const Call &call);
void sendMessage(const Call &call, Pipe pipe, int32_t subBlock, std::span<const uint8_t> message);
void waitForMessage(const Call &call);
void takeMessage(const Call &call, uint8_t *message);

uint8_t *replaceServiceMemory(const Call &call, const uint8_t *replaced, int64_t bytes);
void *serviceState(const Call &call, uint32_t bytes);

/// The memory through which the scalar units of a block may pass messages of their own.
uint8_t *ssBufferOf(const Call &call);

} // namespace aicore
