// `aicore gen`, for JavaScript. It is a module of its own, since few visitors need it.
#include "../host_io.h"
#include "base/report/report.h"
#include "frontend/operator/generate.h"

/// Gives each file as the output "file:" and its path, or else the output "report". "types" lists the operators.
extern "C" __attribute__((export_name("aicore_generate"))) bool aicore_generate(bool inPython) {
  using namespace aicore;
  try {
    outputJson("types", op::operatorTypesIn(requiredInput("name"), requiredInput("json")));
    const op::Language language = inPython ? op::Language::Tik : op::Language::AscendC;
    for (const auto &[path, text] :
         op::generateProject(requiredInput("name"), requiredInput("json"), requiredInput("type"), language))
      output("file:" + path, text);
    return true;
  } catch (const Fatal &fatal) {
    output("report", failedReport({fatal.diagnostic}).toJson());
    return false;
  }
}
