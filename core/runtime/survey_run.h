// The model's side of an operator's survey: it takes down what the host's code declares.
#pragma once

#include "frontend/operator/survey.h"
#include "frontend/project/project.h"

namespace aicore {

class SurveyRun {
public:
  explicit SurveyRun(const Project &project) : project_(project) {}

  op::Survey found;

  bool offer(Location place, const std::string &type, uint32_t count);
  void declarePort(Location place, const abi::OpPort &port);
  void declareAttribute(op::Attribute attribute);
  bool declareChip(Location place, const char *soc, const char *file, const char *function);

private:
  const Project &project_;
  bool hasChosenChip_ = false;
};

} // namespace aicore
