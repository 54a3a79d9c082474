#pragma once

#include "aicore/intrinsics/pointer.h"
#include "aicore/library/abi.h"
#include "aicore/sizes.h"

namespace aicore::pointers {

/// Ends the run. `message` has `{}` for the function's name.
inline void fail(Site site, abi::Fault fault, const char *message, const char *help = "") {
  abi::failWith(site, fault, message, {site->api}, help);
}

/// As `fail`, but the run goes on.
inline void warn(Site site, abi::Fault fault, const char *message, const char *help = "") {
  abi::failWith(site, fault, message, {site->api}, help, abi::Outcome::Warning);
}

inline void reportMissingCall(Site site, const char *name, const char *help,
                              abi::Outcome outcome = abi::Outcome::Warning) {
  abi::failWith(site, abi::Fault::ParameterRange, "the page of {} asks for {} before it", {site->api, name}, help,
                outcome);
}

/// For a form of the function that the model lacks, which `form` describes after its name.
[[noreturn]] inline void refuse(Site site, const char *form) { abi::aicore_unsupported(site, form, true); }

/// For a value that a page forbids, and that the model can run all the same.
inline void warnOfValue(Site site, const char *name, int64_t value, const char *allowed) {
  abi::failWith(site, abi::Fault::ParameterRange, "{} of {} is {}, but must be {}", {name, site->api, value, allowed},
                "", abi::Outcome::Warning);
}

inline void failMixedTypes(Site site) {
  fail(site, abi::Fault::WrongType, "the pointers of {} differ in type",
       "Cast one of them, or convert the data first.");
}

} // namespace aicore::pointers
