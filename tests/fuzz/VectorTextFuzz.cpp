#include <cstdlib>

#include "core/Error.h"
#include "io/containers/VectorText.h"

/// Any text gives an `Error`, or rows of numbers and columns of text with a cell for each row.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  using namespace coppice;
  std::shared_ptr<const Container> table;
  try {
    table = parseVectorText({reinterpret_cast<const char*>(bytes), size}, "fuzz");
  } catch (const Error&) {
    return 0;
  }
  const auto vectors = table->open(std::string(unnamedArray));
  if (vectors->doubles().empty()) std::abort();
  for (const DatasetInfo& column : table->list({}, {}).datasets) {
    if (column.type.isNumber()) continue;
    if (std::ssize(table->open(column.path)->strings(0, column.shape[0])) != vectors->shape()[0]) std::abort();
  }
  return 0;
}
