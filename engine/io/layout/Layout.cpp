#include "io/layout/Layout.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <set>

#include "io/InputFile.h"
#include "io/Npy.h"
#include "io/ResultFile.h"
#include "io/layout/ManyArraysLayout.h"
#include "io/layout/OneArrayLayout.h"

namespace coppice {
namespace {

void checkWidth(const std::string& place, std::int64_t dimensions) {
  if (dimensions < 1) throw Error("{} has vectors of no dimensions.", place);
  if (dimensions > maxDimensions) {
    throw Error("{} has vectors of {} dimensions; the limit is {}.", place, dimensions, maxDimensions);
  }
}

bool hasEntryForEachRow(const Shape& companion, const Shape& vectors) {
  return companion.size() + 1 >= vectors.size() && std::equal(vectors.begin(), vectors.end() - 1, companion.begin());
}

/// Gathers what lies beside the vectors of an HDF5 file.
class Assembly {
public:
  Assembly(const Catalogue& catalogue, DatasetChoice reading)
      : catalogue_(catalogue), reading_(std::move(reading)), used_(reading_.members.begin(), reading_.members.end()) {
    for (const DatasetInfo* array : catalogue.arrays()) {
      if (array->group() == group_ && !used_.contains(array)) rivals_.push_back(array->shape);
    }
  }

  std::unique_ptr<Layout> layout(const InputOptions& options, const Progress& progress) {
    checkWidth(catalogue_.place() + ": " + reading_.selector, reading_.sample().shape.back());
    if (reading_.isFamily && !options.lengths.empty()) {
      throw Error("{}: --lengths divides one array, but {} is {}.", catalogue_.place(), reading_.selector,
                  shapeOf(reading_));
    }
    auto layout = reading_.isFamily ? manyArraysLayout(catalogue_, reading_, progress)
                                    : oneArrayLayout(stack(options), options.keepPadding, progress);
    layout->contents().dataset = reading_.selector;
    addWhatEachSetHas(layout->contents());
    remarkOnUnused(layout->contents());
    return layout;
  }

private:
  /// The companion in the vectors' group or, if the file has no other vectors, in a group above.
  [[nodiscard]] const DatasetInfo* find(Role role) const {
    for (std::string_view where = group_;; where = where.substr(0, where.rfind('/'))) {
      const DatasetInfo* found = catalogue_.companion(where, role);
      if (found != nullptr || where.empty() || catalogue_.arrays().size() > reading_.members.size()) return found;
    }
  }

  std::unique_ptr<Array> use(const DatasetInfo* dataset) {
    if (dataset == nullptr) return nullptr;
    used_.insert(dataset);
    return catalogue_.file().open(dataset->path);
  }

  /// A companion that fits only another array of the group is that one's. One that fits none is a fault.
  template <typename Fits>
  [[nodiscard]] bool belongsToRival(const Fits& fits) const {
    return !fits(reading_.members[0]->shape) && std::ranges::any_of(rivals_, fits);
  }

  std::unique_ptr<Array> forEachRow(Role role) {
    const DatasetInfo* found = find(role);
    const auto fits = [&](const Shape& vectors) { return hasEntryForEachRow(found->shape, vectors); };
    return found == nullptr || belongsToRival(fits) ? nullptr : use(found);
  }

  std::optional<Numbers> division(Role role) {
    const DatasetInfo* found = find(role);
    const Shape& shape = reading_.members[0]->shape;
    // Tokenizers call each token's place in the text its offsets.
    if (found == nullptr || (found->shape.size() == shape.size() && hasEntryForEachRow(found->shape, shape))) return {};
    Numbers numbers = readNumbers(*use(found));
    const auto& values = numbers.values;
    const double sum = std::accumulate(values.begin(), values.end(), 0.0);
    const auto fits = [&](const Shape& vectors) {
      if (role == Role::Offsets) return !values.empty() && values.back() == vectors[0];
      return vectors.size() == 3 ? std::ssize(values) == vectors[0] : sum == static_cast<double>(vectors[0]);
    };
    if (!belongsToRival(fits)) return numbers;
    used_.erase(found);
    return {};
  }

  Stack stack(const InputOptions& options) {
    const DatasetInfo& vectors = *reading_.members[0];
    Stack stack{vectors.path, use(&vectors)};
    const bool flat = vectors.shape.size() == 2;
    if (!options.lengths.empty()) {
      stack.lengths = readNumbers(options.lengths);
    } else if (!flat) {
      // Lengths do not say which side is padded, and a mask does.
      stack.mask = forEachRow(Role::Mask);
      if (!stack.mask) stack.lengths = division(Role::Lengths);
    } else {
      stack.offsets = division(Role::Offsets);
      stack.lengths = division(Role::Lengths);
      stack.mask = forEachRow(Role::Mask);
    }
    stack.tokens = forEachRow(Role::Tokens);
    const DatasetInfo* names = find(Role::Names);
    const bool namesRows = flat && !stack.offsets && !stack.lengths && names != nullptr && vectors.shape[0] != 1;
    if (!stack.tokens && namesRows && names->shape == Shape{vectors.shape[0]}) stack.tokens = use(names);

    Shape points = vectors.shape;
    points.back() = 2;
    const DatasetInfo* coordinates = find(Role::Coordinates);
    if (coordinates != nullptr && coordinates->shape == points) stack.coordinates = use(coordinates);
    return stack;
  }

  std::unique_ptr<Array> forEachSet(Role role, const Shape& wanted) {
    const DatasetInfo* found = find(role);
    if (found == nullptr || used_.contains(found)) return nullptr;
    const bool fits = found->shape == wanted || (found->shape.empty() && wanted == Shape{1});
    if (!fits && (!rivals_.empty() || reading_.isFamily)) return nullptr;
    auto dataset = use(found);
    if (!fits) requireShape(dataset->place(), dataset->shape(), wanted, "set");
    return dataset;
  }

  void addWhatEachSetHas(Contents& contents) {
    const SetIndex sets = std::ssize(contents.rows);
    if (contents.names.empty()) {
      if (const auto names = forEachSet(Role::Names, {sets})) contents.names = names->strings(0, sets);
    }
    const auto grid = forEachSet(Role::Grid, {sets, 3});
    if (!grid) return;
    contents.images = forEachSet(Role::Images, {sets});
    const std::vector<std::int64_t> numbers = grid->integers();
    for (SetIndex set = 0; set < sets; ++set) {
      const auto entry = std::span(numbers).subspan(3 * set, 3);
      const bool inRange = std::ranges::all_of(entry, [](std::int64_t n) { return n >= 0 && n <= maxRows; });
      if (!inRange || entry[0] + entry[1] * entry[2] > contents.rows[set]) {
        throw Error("{}: {}×{} patches from row {} do not fit set {}, which has {} rows.", grid->place(), entry[1],
                    entry[2], entry[0], set, contents.rows[set]);
      }
      const auto at = [&](int i) { return static_cast<std::int32_t>(entry[i]); };
      contents.grids.push_back({at(0), at(1), at(2)});
    }
  }

  void remarkOnUnused(Contents& contents) const {
    constexpr std::size_t most = 4;
    std::vector<std::string_view> unused;
    for (const DatasetInfo& dataset : catalogue_.datasets()) {
      const Role role = roleOf(dataset);
      const bool inSetsGroup =
          reading_.isFamily && dataset.group() != group_ && (role == Role::Tokens || role == Role::Mask);
      if (!used_.contains(&dataset) && role != Role::Ids && !inSetsGroup) unused.push_back(dataset.path);
    }
    if (unused.empty()) return;
    const std::string more = unused.size() > most ? fmt::format(" and {} more", unused.size() - most) : "";
    unused.resize(std::min(most, unused.size()));
    contents.remarks.push_back(fmt::format("Not used: {}{}.", fmt::join(unused, ", "), more));
  }

  const Catalogue& catalogue_;
  DatasetChoice reading_;
  std::string_view group_ = commonGroup(reading_.members);
  std::set<const DatasetInfo*> used_;
  std::vector<Shape> rivals_;
};

std::unique_ptr<Layout> openNpyLayout(const std::filesystem::path& path, const InputOptions& options,
                                      const Progress& progress) {
  if (!options.dataset.empty()) throw Error("{} is a .npy file, so --dataset has nothing to choose.", path.string());
  Stack stack{"the array", openNpy(path)};
  const Shape& shape = stack.vectors->shape();
  if (shape.size() != 2 && shape.size() != 3) {
    throw Error("{} has the shape {}, not [rows, d] or [sets, rows, d].", path.string(), textOf(shape));
  }
  checkWidth(path.string(), shape.back());
  const auto beside = std::filesystem::path(path).replace_extension(".doclens.npy");
  if (!options.lengths.empty()) {
    stack.lengths = readNumbers(options.lengths);
  } else if (!options.asFirstRelease && std::filesystem::exists(beside)) {
    stack.lengths = readNumbers(beside);
  }
  return oneArrayLayout(std::move(stack), options.keepPadding, progress);
}

}  // namespace

std::unique_ptr<Layout> openLayout(const std::filesystem::path& path, const InputOptions& options,
                                   const Progress& progress) {
  const FileKind kind = kindOfFile(path);
  if (kind == FileKind::Npy) return openNpyLayout(path, options, progress);
  const std::string start = InputFile(path).text(0, 6);
  if (kind == FileKind::Other) {
    throw Error("{} is neither HDF5 nor .npy.{}", path.string(),
                start.starts_with("PK") ? " It is a zip archive, as .npz and .pt are: use numpy.save or h5py." : "");
  }
  if (isResultFile(path)) throw Error("{} holds Coppice's trees, not vectors. The window opens it.", path.string());

  const Catalogue catalogue(path, options.dataset, progress);
  auto layout = Assembly(catalogue, chooseDatasets(catalogue, options.dataset)).layout(options, progress);
  if (start == "MATLAB")
    layout->contents().remarks.emplace_back("MATLAB reverses the axes: these rows are its columns.");
  return layout;
}

}  // namespace coppice
