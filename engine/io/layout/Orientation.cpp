#include "io/layout/Orientation.h"

#include <algorithm>
#include <functional>

#include "io/layout/RowRuns.h"

namespace coppice {
namespace {

/// Whether a companion fits vectors of this shape. With `reversed`, its own axes count in reverse too.
using Test = std::function<bool(const Shape& vectors, bool reversed)>;

struct Witness {
  std::string name;
  Test fits;
};

Test testOf(Role role, Numbers numbers) {
  return [role, numbers = std::move(numbers)](const Shape& vectors, bool /*reversed*/) {
    return divides(numbers, role == Role::Offsets, vectors);
  };
}

Test testOf(const DatasetInfo& companion) {
  return [&companion](const Shape& vectors, bool reversed) {
    Shape own = companion.shape;
    if (reversed) std::ranges::reverse(own);
    Shape rows(vectors.begin(), vectors.end() - 1);
    if (companion.role == Role::Coordinates) rows.push_back(2);
    return fits(own, companion.role == Role::Names ? Shape{vectors[0]} : rows);
  };
}

}  // namespace

std::optional<std::string> witnessOfReversal(const Catalogue& catalogue, const DatasetChoice& reading) {
  const Shape& stored = reading.members[0]->shape;
  if (reading.isFamily || stored.size() < 2 || !catalogue.mayGuessAxes()) return std::nullopt;
  // Only the most telling companion that is there counts. Those that divide the rows tell the most.
  std::optional<Witness> witness;
  if (const auto& file = catalogue.options().lengths; !file.empty()) {
    witness = {file.string(), testOf(Role::Lengths, readNumbers(file))};
  }
  for (const Role role : {Role::Mask, Role::Offsets, Role::Lengths, Role::Tokens, Role::Coordinates, Role::Names}) {
    const DatasetInfo* found = witness ? nullptr : catalogue.companionAround(reading.members, role);
    if (found == nullptr || !found->fault.empty()) continue;
    if (role != Role::Offsets && role != Role::Lengths) {
      witness = {found->path, testOf(*found)};
    } else if (listLength(found->shape) >= 0 && found->type.isNumber()) {
      witness = {found->path, testOf(role, readNumbers(*catalogue.opener().companion(found->path)))};
    }
  }
  if (!witness || !witness->fits({stored.rbegin(), stored.rend()}, true)) return std::nullopt;
  // It may be another array's companion, and fit this one by chance.
  const auto fitsAsStored = [&](const DatasetInfo* array) {
    return array->group() == reading.members[0]->group() && witness->fits(array->shape, false);
  };
  if (witness->fits(stored, false) || std::ranges::any_of(catalogue.arrays(), fitsAsStored)) return std::nullopt;
  return witness->name;
}

}  // namespace coppice
