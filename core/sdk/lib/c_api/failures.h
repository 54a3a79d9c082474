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

/// For a flag that its page forbids, and that the page of `setter` needs.
inline void noteDisputedFlag(Site site, const char *name, const char *setter) {
  abi::failWith(site, abi::Fault::ParameterRange, "the page of {} forbids {}, but that of {} relies on it",
                {site->api, name, setter}, "Check this call on the chip.", abi::Outcome::Note);
}

/// For a call that its own page allows. The model runs it, but only the chip can tell which page is right.
inline void noteStricterTwin(Site site, const char *name) {
  abi::failWith(site, abi::Fault::ParameterRange,
                "the page of {} allows this value of {}, but that of the same instruction in C++ does not",
                {site->api, name}, "Check this call on the chip.", abi::Outcome::Note);
}

inline void failMixedTypes(Site site) {
  fail(site, abi::Fault::WrongType, "the pointers of {} differ in type",
       "Cast one of them, or convert the data first.");
}

} // namespace aicore::pointers
