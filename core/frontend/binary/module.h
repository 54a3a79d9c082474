// As much of a linked WebAssembly module as instrumenting it needs. It views the module's bytes.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "frontend/binary/bytes.h"

namespace aicore {

struct Module {
  static constexpr uint8_t kCustomSection = 0, kTypeSection = 1, kImportSection = 2, kFunctionSection = 3,
                           kTableSection = 4, kExportSection = 7, kElementSection = 9, kCodeSection = 10,
                           kDataSection = 11;
  static constexpr uint8_t kFunctionKind = 0, kMemoryKind = 2, kGlobalKind = 3;
  static constexpr size_t kHeaderBytes = 8;

  struct Section {
    uint8_t id;
    std::string_view content;
  };

  /// Offsets count from the start of the code section's content.
  struct CallSite {
    uint32_t begin, end;
    uint32_t callee;
  };

  struct Function {
    uint32_t begin, end;
    /// Where the declarations of its locals end.
    uint32_t body = 0;
    std::vector<CallSite> calls{};
    /// Of the functions that it calls through a pointer.
    std::vector<uint32_t> indirectTypes{};
    /// Where the body of each starts.
    std::vector<uint32_t> loops{};
  };

  /// A byte for each type.
  struct Signature {
    std::string_view parameters, results;
  };

  explicit Module(std::string_view bytes);

  std::vector<Section> standardSections;
  std::map<std::string_view, std::string_view> customSections;
  std::string_view code;
  uint32_t importedFunctions = 0;
  std::vector<Function> functions;
  /// The functions whose address is taken.
  std::vector<uint32_t> table;
  uint32_t memoryPages = 0;

  /// The code section's content, with no more reading.
  static std::string_view codeOf(std::string_view bytes);

  /// The module without its custom sections, and with the content of some others replaced.
  std::string with(const std::map<uint8_t, std::string> &contents) const;

  std::optional<uint32_t> functionNamed(std::string_view name) const;
  /// The index of an exported function or global that every program has.
  uint32_t required(std::string_view name) const;
  uint32_t functionCount() const { return importedFunctions + static_cast<uint32_t>(functions.size()); }
  uint32_t typeOf(uint32_t index) const { return functionTypes_.at(index); }
  Signature signature(uint32_t type) const { return types_.at(type); }
  Signature signatureOf(uint32_t index) const { return signature(typeOf(index)); }
  /// These take the index of a function that is not imported.
  const Function &function(uint32_t index) const { return functions.at(index - importedFunctions); }
  /// At its first instruction. Positions count from the start of the code section's content.
  ByteReader bodyOf(uint32_t index) const;

private:
  std::string_view header_;
  /// Imported and exported functions, and exported globals.
  std::map<std::string_view, uint32_t> indices_;
  std::vector<Signature> types_;
  std::vector<uint32_t> functionTypes_;

  void readTypes(ByteReader reader);
  void readFunctionTypes(ByteReader reader);
  void readImports(ByteReader reader);
  void readExports(ByteReader reader);
  void readElements(ByteReader reader);
  void readCode(std::string_view content);
};

} // namespace aicore
