#include "cli/PoolReport.h"

#include "cli/Command.h"
#include "cli/Console.h"
#include "core/Amounts.h"

namespace coppice {

PooledBytes::PooledBytes(const Source& source, const FileSummary& summary, Scalar type)
    : before(summary.rows * source.dimensions() * source.storedType().bytes),
      after(summary.clusters * source.dimensions() * static_cast<std::int64_t>(bytesOf(type))) {}

std::string PooledBytes::sentence() const {
  return fmt::format("The vectors went from {} to {}.", sizeOf(before), sizeOf(after));
}

void adviseOnType(const Source& source, const PooledBytes& bytes) {
  // Half as many vectors at twice the width come out a little smaller, since counts are rounded down.
  if (bytes.before == 0 || 10 * bytes.after < 9 * bytes.before) return;
  const bool isBFloat = source.storedType().scalar() == Scalar::BFloat16;
  say(fmt::format("note: Stored as float32, the pooled vectors save little or no room. --dtype {} halves their size.",
                  typeName(isBFloat ? Scalar::BFloat16 : Scalar::Float16)));
}

void adviseOnLength(const FileSummary& summary) {
  if (!summary.hasUnitRows || summary.clusters == summary.rows) return;
  say("note: The rows have length 1, but their means are shorter, so they score lower in a search by dot product. "
      "Add --normalize, unless your index normalises them itself.");
}

}  // namespace coppice
