// Turns a script's calls into a Program.
#pragma once

#include "units/tik/scopes.h"

namespace aicore::tik {

class Recorder {
public:
  Program program;

  /// Calls the method that the call's site names.
  abi::TikValue record(const ScriptCall &call);
  abi::TikValue combine(abi::TikOperator operation, const abi::TikValue &left, const abi::TikValue &right);

private:
  Scopes scopes_{program};
  /// Of the script being recorded.
  size_t firstStore_ = 0;
  int64_t blocks_ = 1;
  /// Behind the last result.
  std::string text_;
  std::vector<abi::TikValue> items_;

  std::optional<abi::TikValue> query(const ScriptCall &call);
  abi::TikValue add(View view);
  abi::TikValue declare(Variable variable);
  void append(const ScriptCall &call, Statement statement);

  abi::TikValue declareTensor(const ScriptCall &call);
  abi::TikValue declareAddressed(const ScriptCall &call);
  abi::TikValue declareScalar(const ScriptCall &call);
  void assign(const ScriptCall &call, const Value &target, const Value &source);
  abi::TikValue openLoop(const ScriptCall &call);
  void openBranch(const ScriptCall &call, Statement::Kind kind);
  void jump(const ScriptCall &call, Statement::Kind kind);
  void instruction(const ScriptCall &call);
  abi::TikValue build(const ScriptCall &call);
};

} // namespace aicore::tik
