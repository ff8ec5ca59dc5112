#include <cstdlib>

#include "core/Error.h"
#include "io/judgements/JudgementText.h"

/// Any text gives an `Error`, or judgements that each name a query and a document.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace coppice;
  std::vector<Judgement> judgements;
  try {
    judgements = parseJudgements({reinterpret_cast<const char*>(data), size}, "fuzz");
  } catch (const Error&) {
    return 0;
  }
  if (judgements.empty()) std::abort();
  for (const Judgement& judgement : judgements) {
    if (judgement.query.empty() || judgement.document.empty()) std::abort();
  }
  return 0;
}
