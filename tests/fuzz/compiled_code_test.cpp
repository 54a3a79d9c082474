// The passes over compiled code. Each must take damaged input, or refuse it, and leave what it was given well formed.
#include "frontend/binary/instrument.h"
#include "frontend/binary/module.h"
#include "frontend/binary/parking.h"
#include "frontend/build/compiler_output.h"
#include "frontend/ir/device_rules.h"
#include "frontend/ir/joining.h"
#include "frontend/ir/steering.h"
#include "mutate.h"

using namespace aicore;
using namespace aicore::test;

namespace {

std::string sample(const std::string &name) { return FolderFiles(KERNELS "/../tests/fuzz/samples").read(name).value(); }

/// Returns the findings' messages, and sets the text for the back end.
std::vector<std::string> passOver(const std::string &text, std::string &joined) {
  std::vector<ir::UnitModules> units(1);
  ir::Findings findings;
  ir::checkHostCode(units[0].host.emplace(text), findings);
  ir::checkDeviceCode(ir::DeviceCode({&units[0].device[0].emplace(text)}), {"/project/", kSdkRoot}, findings);
  std::map<SourceLine, bool> steers;
  ir::findSteeringReads(ir::DeviceCode({&*units[0].device[0]}), "/project/", steers);
  units[0].device[1].emplace(text);
  joined = ir::join(units, "/project/", kSdkRoot).at(1);
  std::vector<std::string> messages;
  for (const ProgramInfo::Finding &finding : findings) messages.push_back(finding.diagnostic.message.english());
  return messages;
}

} // namespace

TEST_CASE("fuzz: the passes over IR") {
  const std::string original = sample("kernel.ll");
  std::string joined;
  CHECK(passOver(original, joined).size() == 2);
  CHECK(joined.find("addrspace(") == std::string::npos);
  CHECK(joined.find("call ptr @aicore_copy_block(") != std::string::npos);
  const Words words{"@",
                    "%",
                    "\"",
                    "(",
                    ")",
                    "}",
                    "\n",
                    "\n}\n",
                    "\ndefine @f() {\n",
                    "\n  call @f(",
                    "!dbg !",
                    "\\",
                    ", ",
                    " = ",
                    "addrspace(",
                    "ptr addrspace(102) ",
                    " byval(",
                    "@aicore_kernel_body(",
                    "@llvm.memset(",
                    " comdat(",
                    ") ["};
  int64_t withFindings = 0;
  forEachRound(25, [&](Random &random) {
    std::string text = original;
    for (int64_t passes = random.between(1, 150); passes > 0; --passes)
      text = mutated(random, text.size() < 2000 ? original : text, words);
    withFindings += passOver(text, joined).empty() ? 0 : 1;
    // With none of the damage that cuts the text short.
    text = original;
    for (int64_t changes = random.between(1, 200); changes > 0; --changes)
      text.replace(random.bits() % text.size(), random.bits() % 8, pick(random, words));
    withFindings += passOver(text, joined).empty() ? 0 : 1;
  });
  CHECK(withFindings > 0);
}

TEST_CASE("fuzz: the pass over linked programs") {
  const std::string original = sample("program.wasm");
  int64_t finished = 0, refused = 0;
  forEachRound(300, [&](Random &random) {
    std::string bytes = original;
    for (int64_t changes = random.oneOf({0, 1, 1, 2, 16}); changes > 0; --changes)
      bytes[random.bits() % bytes.size()] =
          static_cast<char>(random.oneOf<uint64_t>({random.bits(), 0xff, 0x80, 0x0b, 0x02, 0}));
    try {
      const std::string program = instrument(bytes, "/project/", kSdkRoot, {});
      const Module module(program);
      const ProgramInfo info = ProgramInfo::decode(module.customSections.at(ProgramInfo::kSectionName));
      CHECK(module.functions.size() == Module(bytes).functions.size());
      CHECK(std::ranges::is_sorted(info.rows, {}, &ProgramInfo::Row::offset));
      ++finished;
    } catch (const std::exception &) {
      CHECK(bytes != original);
      ++refused;
    }
  });
  CHECK(finished > 0);
  CHECK(refused > 0);
}
