// Copies, fixpipe, and the barriers between them.
#include <algorithm>
#include <bit>

#include <fmt/format.h>

#include "aicore/sizes.h"
#include "units/cube/broadcast.h"
#include "units/cube/drain.h"
#include "units/cube/fixpipe.h"
#include "units/move/copy.h"
#include "units/sync/software_sync.h"
#include "units/sync/sync.h"
#include "units/tik/method.h"
#include "units/tik/script_call.h"

namespace aicore::tik {
namespace {

constexpr int64_t kGroup = 16, kGroupBytes = 64;

void dataMove(const Arguments &arguments) {
  const abi::Tensor dst = arguments.tensor("dst"), src = arguments.tensor("src");
  arguments.integer("sid", 0, 15);
  const abi::Bursts bursts{arguments.integer("nburst", 1, kMostBursts), arguments.integer("burst", 1, 65535),
                           arguments.integer("src_stride", 0, 65535), arguments.integer("dst_stride", 0, 65535)};
  if (src.position == Position::CO1) return copyFractals(arguments.call, dst, src, bursts, false);
  if (dst.type != src.type)
    arguments.call.report(
        Severity::Warning, Code::WrongType,
        say("{} of {} is {}, but {} is {}", "dst", arguments.call.api(), dtypeName(dst.type), "src",
            dtypeName(src.type)),
        "The manual wants one dtype. Released scripts mix them, so the bytes are copied as they are.");
  abi::Tensor bytes = src;
  bytes.type = dst.type;
  bytes.elementBytes = dst.elementBytes;
  copyBursts(arguments.call, dst, bytes, bursts);
}

void tensorMove(const Arguments &arguments) {
  const Call &call = arguments.call;
  const abi::Tensor dst = arguments.tensor("dst"), src = arguments.tensor("src");
  const abi::Bursts bursts{arguments.integer("nburst", 1, kMostBursts), arguments.integer("burst", 1, 65535),
                           arguments.integer("src_stride", 0, 65535), arguments.integer("dst_stride", 0, 65535)};
  if (src.position != Position::CO1) {
    arguments.requireSameType("dst", dst.type, "src", src.type);
    return copyBursts(call, dst, src, bursts);
  }
  if (arguments.text("block_mode") != "m") call.refuse("a block_mode other than 'm' for a move out of L0C");
  if (!arguments.has("deqscale")) return copyFractals(call, dst, src, bursts, arguments.flag("relu"));
  if (arguments["deqscale"].kind == TikKind::Tensor) call.refuse("a Tensor as deqscale");
  const int64_t rows = bursts.length * kFractalRows,
                scale = bitsOf(arguments.number(arguments["deqscale"], "deqscale"), Type::Half);
  Drain request{.rows = rows,
                .columns = bursts.count * kGroup,
                .srcGroupRows = rows + bursts.srcGap * kFractalRows,
                .dstStride = rows * kGroup * dst.elementBytes + bursts.dstGap * kBlockBytes,
                .quantisation = abi::DEQF16,
                .relu = arguments.flag("relu")};
  request.scale = bitsOf(numberAt(&scale, Type::Half), Type::Float);
  drain(call, Path(call, dst, src).ends(), request);
}

void pipeBarrier(const Arguments &arguments) {
  using enum Pipe;
  const std::string &name = arguments.text("pipe");
  for (const Pipe pipe : {S, V, M, MTE1, MTE2, MTE3, All}) {
    if (name == fmt::format("PIPE_{}", pipe == All ? "ALL" : nameOf(pipe))) return barrier(arguments.call, pipe);
  }
  arguments.call.fail(Code::ParameterRange, say("'{}' is not a pipe", name),
                      "They are PIPE_ALL, PIPE_S, PIPE_V, PIPE_M, and PIPE_MTE1 to PIPE_MTE3.");
}

void blockBarrier(const Arguments &arguments) {
  const Call &call = arguments.call;
  const Operand workspace(call, arguments.tensor("sync_workspace", Space::GM), "sync_workspace");
  workspace.write(workspace.runs(call.machine.blockCount * kBlockBytes));
  barrier(call, Pipe::All);
  meetAtWorkspace(call, workspace.data(), call.machine.blockCount);
  arguments.frame.waitsAt = call.site;
}

void broadcastFromUb(const Arguments &arguments) {
  broadcastToL0C(arguments.call, arguments.tensor("dst"), arguments.tensor("src"),
                 {arguments.integer("nburst", 1, 255), arguments.integer("burst_len", 1, 255),
                  arguments.integer("src_gap", 0, 255), arguments.integer("dst_gap", 0, 255)});
}

void chooseQuantisation(const Arguments &arguments, Drain &request) {
  if (!arguments.has("mode")) return;
  const std::string &mode = arguments.text("mode");
  if (mode == "fp322fp16") {
    request.quantisation = abi::F322F16;
  } else if (mode == "int322fp16") {
    if (arguments["mode_param"].kind == TikKind::Tensor) arguments.call.refuse("a Tensor as mode_param");
    const int64_t scale = bitsOf(arguments.number(arguments["mode_param"], "mode_param"), Type::Half);
    request.quantisation = abi::DEQF16;
    request.scale = bitsOf(numberAt(&scale, Type::Half), Type::Float);
  } else {
    arguments.call.fail(Code::ParameterRange, say("'{}' is not a mode of quantize_params", mode),
                        "The modes are fp322fp16 and int322fp16.");
  }
}

/// Without a fixpipe unit, results pass through the part of UB that is kept back from scripts.
void drainThroughUb(const Arguments &arguments, const abi::Tensor &dst, const abi::Tensor &src, const Drain &whole) {
  const Call &call = arguments.call;
  const MemorySpec &ub = call.chip().memory(Space::UB);
  const int64_t rowBytes = kGroup * dst.elementBytes, rowsAtOnce = ub.reserved / 2 / rowBytes;
  for (int64_t group = 0; group < whole.columns / kGroup; ++group) {
    std::optional<Operand> bias;
    Drain piece = whole;
    piece.columns = kGroup;
    if (whole.bias != nullptr) {
      piece.bias = &bias.emplace(*whole.bias);
      bias->offset += group * kGroupBytes;
    }
    for (int64_t row = 0; row < whole.rows; row += rowsAtOnce) {
      piece.rows = std::min(rowsAtOnce, whole.rows - row);
      const abi::Tensor stage{.offset = ub.bytes - (1 + arguments.frame.nextHalf(Space::UB)) * ub.reserved / 2,
                              .elementBytes = dst.elementBytes,
                              .type = dst.type,
                              .position = Position::CO2};
      abi::Tensor from = src, to = dst;
      from.offset += (group * whole.srcGroupRows + row) * kGroupBytes;
      to.offset += group * whole.dstStride + row * rowBytes;
      drain(call, Path(call, stage, from).ends(), piece);
      copyBursts(call, to, stage, {1, piece.rows * rowBytes / kBlockBytes, 0, 0});
    }
  }
}

void fixpipe(const Arguments &arguments) {
  const Call &call = arguments.call;
  const abi::Tensor dst = arguments.tensor("dst"), src = arguments.tensor("src", Space::L0C);
  if (dst.position != Position::GM) arguments.tensor("dst", Space::UB);
  const int64_t groups = arguments.immediate("cburst_num", 1, 4095),
                length = arguments.immediate("burst_len", 2, 65535), rows = length / 2;
  if (length % 2 != 0)
    call.fail(Code::ParameterRange, say("burst_len of fixpipe is {}, but must be even", length),
              "It counts 32-byte blocks of the source, and a row of 16 results is two.");
  Drain request{
      .rows = rows,
      .columns = groups * kGroup,
      .srcGroupRows = alignUp(rows, kFractalRows) + arguments.immediate("src_stride", 0, 65535) * kFractalRows,
      .dstStride = rows * kGroup * dst.elementBytes + arguments.immediate("dst_stride", 0, 65535) * kBlockBytes,
      .relu = arguments.flag("relu")};
  chooseQuantisation(arguments, request);
  if (request.quantisation == abi::NoQuant) arguments.requireSameType("dst", dst.type, "src", src.type);
  std::optional<Operand> bias;
  if (arguments.has("bias")) {
    request.bias = &bias.emplace(call, arguments.tensor("bias", Space::L1), "bias");
    arguments.requireSameType("bias", bias->type, "src", src.type);
  }
  if (dst.position == Position::GM && !call.chip().hasFixpipe()) drainThroughUb(arguments, dst, src, request);
  else drain(call, Path(call, dst, src).ends(), request);
}

} // namespace

std::vector<Method> moveMethods() {
  return {{"data_move", "dst src sid nburst burst src_stride dst_stride", dataMove},
          {"tensor_mov", "dst src block_mode nburst burst dst_stride src_stride deqscale relu", tensorMove},
          {"broadcast_ub_to_l0c", "dst src nburst burst_len src_gap dst_gap", broadcastFromUb},
          {"block_barrier", "sync_workspace", blockBarrier},
          {"pipe_barrier", "pipe", pipeBarrier},
          {"fixpipe", "dst src cburst_num burst_len dst_stride src_stride bias mode mode_param relu", fixpipe}};
}

} // namespace aicore::tik
