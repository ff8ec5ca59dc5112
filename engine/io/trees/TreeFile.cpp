#include "io/trees/TreeFile.h"

#include <algorithm>
#include <utility>

#include "io/ArrayView.h"
#include "io/InputFile.h"
#include "io/ResultFile.h"
#include "io/containers/Npy.h"
#include "io/hdf5/Hdf5File.h"
#include "io/trees/CheckedTree.h"
#include "io/trees/TreeText.h"
#include "tree/compare/LinkageCheck.h"

namespace coppice {
namespace {

bool holdsTrees(const Shape& shape, ElementType type) {
  return type.isNumber() && (shape.size() == 2 || shape.size() == 3) && shape.back() == 4;
}

/// "/trees/doc2/Z" may be the tree of "doc2", and "/trees/faq/returns" that of "faq/returns".
std::vector<std::string> namesIn(const std::string& path) {
  std::vector<std::string> names;
  for (std::size_t first = 0; first != std::string::npos; first = path.find('/', first + 1)) {
    for (std::size_t last = path.size(); last > first; last = path.rfind('/', last - 1)) {
      names.push_back(path.substr(first + 1, last - first - 1));
    }
  }
  std::ranges::stable_sort(names, std::greater(),
                           [](const std::string& name) { return std::ranges::count(name, '/'); });
  return names;
}

/// The array as SciPy's linkage, if it is MATLAB's or R's [n-1, 3], or the [3, n-1] that they write to HDF5.
std::optional<Linkage> treeWithoutSizes(std::unique_ptr<Array> array) {
  const Shape shape = array->shape();
  if (!array->type().isNumber() || shape.size() != 2 || array->size() == 0 || array->size() >= 3 * maxRows)
    return std::nullopt;
  for (std::size_t turn = 0; turn < 2; ++turn, array = withAxesReversed(std::move(array))) {
    if (array->shape()[1] != 3) continue;
    const std::vector<double> rows = array->doubles();
    std::vector<double> matrix(rows.size() / 3 * 4);
    for (std::size_t row = 0; 3 * row < rows.size(); ++row) std::copy_n(&rows[3 * row], 3, &matrix[4 * row]);
    if (convertFromMatlabOrR(matrix) && !flawIn(matrix)) return checkedTree(matrix, array->place());
  }
  return std::nullopt;
}

/// Three columns could be anything, so such a dataset that cannot be read is taken for no tree.
std::optional<Linkage> treeWithoutSizes(const Hdf5File& hdf5, const DatasetInfo& dataset) try {
  return std::ranges::count(dataset.shape, 3) > 0 ? treeWithoutSizes(hdf5.open(dataset.path)) : std::nullopt;
} catch (const Error&) {
  return std::nullopt;
}

void addTrees(const Array& array, const std::vector<std::string>& names, TreeFile& file, const Progress& progress) {
  const Shape& shape = array.shape();
  if (!holdsTrees(shape, array.type())) {
    throw Error("{}: the array is {}, but SciPy's linkage is [n-1, 4], or [sets, n-1, 4] for several sets.",
                array.place(), textOf(shape));
  }
  const std::int64_t rows = shape[shape.size() - 2];
  if (rows >= maxRows)
    throw Error("{}: a tree of {} rows is past the limit of {} leaves.", array.place(), rows, maxRows);
  if (shape.size() == 2 || shape[0] == 1) {
    file.trees.push_back({{checkedTree(array.doubles(), array.place())}, array.place(), names});
    return;
  }
  if (rows == 0) throw Error("{}: the array is {}, which holds no merges.", array.place(), textOf(shape));
  for (SetIndex set = 0; set < shape[0]; ++set) {
    progress.throwIfCancelled();
    const std::string place = fmt::format("{}: tree {}", array.place(), set);
    file.trees.push_back({{checkedTree(array.doubles(set * rows * 4, rows * 4), place)}, place, {}, set});
  }
}

void addDatasets(TreeFile& file, const Progress& progress) {
  const Hdf5File hdf5(file.path);
  for (const DatasetInfo& dataset : hdf5.datasets(progress)) {
    progress.throwIfCancelled();
    if (!dataset.fault.empty()) {
      file.warnings.push_back(fmt::format("{}: {} is left out: {}", file.path.string(), dataset.path, dataset.fault));
    } else if (auto tree = treeWithoutSizes(hdf5, dataset)) {
      file.trees.push_back(
          {{std::move(*tree)}, fmt::format("{}: {}", file.path.string(), dataset.path), namesIn(dataset.path)});
    } else if (holdsTrees(dataset.shape, dataset.type)) {
      addTrees(*hdf5.open(dataset.path), namesIn(dataset.path), file, progress);
    }
  }
}

void addResult(TreeFile& file, const Progress& progress) {
  StoredResult result = readResult(file.path, progress);
  for (std::size_t i = 0; i < result.trees.size(); ++i) {
    file.trees.push_back({{std::move(result.trees[i])},
                          fmt::format("{}: tree {}", file.path.string(), i),
                          {result.names[i]},
                          result.sets[i]});
  }
}

}  // namespace

TreeFile readTreeFile(const std::filesystem::path& path, const Progress& progress) {
  const FileKind kind = kindOfFile(path);
  if (kind == FileKind::Other) {
    const InputFile text(path);
    // A look at the start spares reading a large file that is no table.
    refuseUnlessTable(text.text(0, 4096), path);
    return parseTreeText(text.text(0, text.size()), path, progress);
  }
  TreeFile file{path};
  if (kind == FileKind::Npy) {
    if (auto tree = treeWithoutSizes(openNpy(path))) return {path, {{{std::move(*tree)}, path.string()}}};
    addTrees(*openNpy(path), {}, file, progress);
  } else if (isResultFile(path)) {
    addResult(file, progress);
  } else {
    addDatasets(file, progress);
  }
  if (file.trees.empty()) {
    throw Error("{}: there is no tree in it. A tree is an array of [n-1, 4] or [sets, n-1, 4] numbers.", path.string());
  }
  return file;
}

}  // namespace coppice
