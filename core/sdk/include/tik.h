// TIK in C++. A `with` block becomes a lambda, which is called once to record its statements.
#pragma once

#include "aicore/launch.h"
#include "aicore/tik/instructions.h"
#include "aicore/tik/tik2.h"

namespace tik {

inline constexpr const char *scope_gm = "global", *scope_ubuf = "local.UB", *scope_cbuf = "local.L1",
                            *scope_cbuf_out = "local.L1OUT";

struct TensorOptions {
  bool is_workspace = false, is_atomic_add = false;
};

struct LoopOptions {
  int64_t thread_num = 1, block_num = 1;
};

/// What BuildCCE gives. A manifest launches it, or else `main` does.
class Kernel {
public:
  static constexpr size_t kMostTensors = 128;

  Kernel(uint32_t id, Caller built) : id_(id), built_(built) {}

  /// Device addresses of the inputs, then of the outputs.
  void launch(void *const *addresses, size_t count) const {
    abi::TikLaunch bound{};
    abi::aicore_tik_bind(built_("BuildCCE"), id_, addresses, static_cast<uint32_t>(count), &bound);
    const abi::Site site = built_(bound.name).site;
    aicore::sdk::launch(site, bound.blocks, 0, [&] {
      abi::aicore_kernel_enter(&site, bound.type);
      while (!abi::aicore_tik_run(&site, id_)) abi::aicore_pause();
    });
  }

  void operator()(std::initializer_list<void *> addresses) const { launch(addresses.begin(), addresses.size()); }

private:
  uint32_t id_;
  Caller built_;
};

class Tik : public Instructions {
public:
  explicit Tik(Caller at = {}) { call(at("Tik"), {}); }

  tik::Tensor Tensor(Value dtype, Value shape, Value scope, Value name, TensorOptions options = {},
                     Caller at = {}) const {
    return tik::Tensor(call(at("Tensor"), {dtype, shape, scope, name, options.is_workspace, options.is_atomic_add}));
  }

  tik::Scalar Scalar(Value dtype = "int64", Value name = "reg_buf", Value init_value = {}, Caller at = {}) const {
    return tik::Scalar(call(at("Scalar"), {dtype, name, init_value}));
  }

  template <typename Body>
  void for_range(Value begint, Value endt, LoopOptions options, Body body, Caller at = {}) const {
    body(Expr(call(at("for_range"), {begint, endt, options.thread_num, options.block_num})));
    call(at("end"), {});
  }
  template <typename Body> void for_range(Value begint, Value endt, Body body, Caller at = {}) const {
    for_range(begint, endt, {}, body, at);
  }

  template <typename Body> void if_scope(Expr cond, Body body, Caller at = {}) const {
    block(at, "if_scope", {cond}, body);
  }
  template <typename Body> void elif_scope(Expr cond, Body body, Caller at = {}) const {
    block(at, "elif_scope", {cond}, body);
  }
  template <typename Body> void else_scope(Body body, Caller at = {}) const { block(at, "else_scope", {}, body); }
  template <typename Body> void new_stmt_scope(Body body, Caller at = {}) const {
    block(at, "new_stmt_scope", {}, body);
  }

  void tik_break(Caller at = {}) const { call(at("tik_break"), {}); }
  void tik_continue(Caller at = {}) const { call(at("tik_continue"), {}); }
  void tik_return(Caller at = {}) const { call(at("tik_return"), {}); }

  Kernel BuildCCE(Value kernel_name, const std::vector<tik::Tensor> &inputs, const std::vector<tik::Tensor> &outputs,
                  Caller at = {}) const {
    return {static_cast<uint32_t>(call(at("BuildCCE"), {kernel_name, inputs, outputs}).integer), at};
  }

private:
  template <typename Body>
  static void block(Caller at, const char *method, std::initializer_list<Value> arguments, Body &body) {
    call(at(method), arguments);
    body();
    call(at("end"), {});
  }
};

} // namespace tik
