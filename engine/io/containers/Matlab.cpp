#include <fmt/format.h>

#include <algorithm>

#include "io/Names.h"
#include "io/containers/ArrayTable.h"
#include "io/containers/Hdf5Container.h"

namespace coppice {
namespace {

/// MATLAB keeps every cell of every cell array in this group, under a name of its own choosing.
constexpr std::string_view cellStore = "/#refs#";

class Matlab final : public Hdf5Container {
public:
  explicit Matlab(Hdf5File hdf5) : Hdf5Container(std::move(hdf5), Maker::Matlab), stored_(Hdf5Container::list({}, {})) {
    for (const DatasetInfo& dataset : stored_.datasets) {
      if (dataset.path.starts_with("/#")) continue;
      const std::string kind = classOf(dataset.path);
      if (kind == "cell" && !dataset.type.isNumber()) {
        addCells(dataset);
      } else if (kind != "char") {
        add(dataset.path, dataset);
      }
    }
    table_.emplace(file().path(), std::move(entries_), Inventory{.files = stored_.files});
  }

  [[nodiscard]] Inventory list(std::string_view firstPath, const Progress& progress) const override {
    return table_->list(firstPath, progress);
  }

  [[nodiscard]] std::unique_ptr<Array> open(const std::string& dataset) const override { return table_->open(dataset); }

private:
  [[nodiscard]] std::string classOf(const std::string& path) const {
    return file().textAttribute("MATLAB_class", path).value_or("");
  }

  /// An empty array is stored as the list of its lengths.
  static bool isEmpty(const DatasetInfo& dataset) { return dataset.shape.size() == 1; }

  void add(std::string path, const DatasetInfo& stored, bool isCell = false) {
    DatasetInfo dataset = stored;
    dataset.path = std::move(path);
    // MATLAB gives even a single number or a list two axes.
    const bool isList = dataset.shape.size() == 2 && std::ranges::count(dataset.shape, 1) > 0;
    if (isList && !isCell && roleNamed(dataset.name()) == Role::Vectors)
      dataset.shape = {dataset.shape[0] * dataset.shape[1]};
    entries_.push_back(
        {std::move(dataset), [hdf5 = file(), at = stored.path](const std::string& /*place*/,
                                                               const DatasetInfo& /*seen*/) { return hdf5.open(at); }});
  }

  void addCells(const DatasetInfo& array) {
    std::vector<const DatasetInfo*> cells;
    for (const std::string& path : file().referencedBy(array.path, std::string(cellStore))) {
      const auto cell = std::ranges::lower_bound(stored_.datasets, path, inNaturalOrder, &DatasetInfo::path);
      // Cells that hold structures are not read.
      if (cell == stored_.datasets.end() || cell->path != path) return add(array.path, array);
      cells.push_back(&*cell);
    }
    if (std::ranges::all_of(cells, [&](const DatasetInfo* cell) { return classOf(cell->path) == "char"; })) {
      std::vector<std::string> texts;
      for (const DatasetInfo* cell : cells) texts.push_back(textIn(*cell));
      entries_.push_back(entryOf(array.path, array.shape, std::move(texts)));
      return;
    }
    for (std::size_t i = 0; i < cells.size(); ++i) add(fmt::format("{}/{}", array.path, i), *cells[i], true);
  }

  [[nodiscard]] std::string textIn(const DatasetInfo& cell) const {
    if (isEmpty(cell)) return {};
    const std::vector<std::int64_t> units = file().open(cell.path)->integers();
    return utf8Of(std::u16string(units.begin(), units.end()));
  }

  Inventory stored_;
  std::vector<ArrayTable::Entry> entries_;
  std::optional<ArrayTable> table_;
};

}  // namespace

std::shared_ptr<const Container> openMatlab(Hdf5File file) {
  return std::make_shared<Matlab>(std::move(file));
}

}  // namespace coppice
