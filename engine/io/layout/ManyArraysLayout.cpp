#include "io/layout/ManyArraysLayout.h"

#include <algorithm>
#include <set>

#include "io/layout/RowRuns.h"

namespace coppice {
namespace {

bool eachHasItsOwnGroup(const DatasetChoice& family) {
  std::set<std::string_view> groups;
  for (const DatasetInfo* member : family.members) groups.insert(member->group());
  return groups.size() == family.members.size() && !groups.contains(commonGroup(family.members));
}

/// Each member's path, or its own group's, below the group that holds them all.
std::vector<std::string> namesOf(const DatasetChoice& family, bool byGroup) {
  const std::size_t start = commonGroup(family.members).size() + 1;
  std::vector<std::string> names;
  for (const DatasetInfo* member : family.members) {
    names.emplace_back((byGroup ? member->group() : std::string_view(member->path)).substr(start));
  }
  return names;
}

class DatasetForEachSet final : public Layout {
public:
  DatasetForEachSet(const Catalogue& catalogue, const DatasetChoice& family, const Progress& progress)
      : file_(catalogue.file()) {
    const bool byGroup = eachHasItsOwnGroup(family);
    contents().names = namesOf(family, byGroup);
    contents().description = fmt::format("a {} for each set", byGroup ? "group" : "dataset");
    for (const DatasetInfo* dataset : family.members) {
      progress.throwIfCancelled();
      members_.push_back({dataset->path, dataset->type.scalar()});
      contents().rows.push_back(dataset->fault.empty() ? dataset->shape[0] : 0);
      if (byGroup && dataset->fault.empty()) addCompanions(catalogue, *dataset);
    }
    if (std::ranges::any_of(members_, [](const Member& member) { return !member.mask.empty(); })) {
      contents().description += ", less the padding that its mask marks";
    }
  }

  [[nodiscard]] Scalar scalarOf(SetIndex set) const override { return members_[set].scalar; }

  void read(std::span<const Destination> sets) const override {
    const std::int64_t columns = contents().dimensions;
    for (auto [set, out] : sets) {
      const auto vectors = file_.open(members_[set].vectors);
      for (const Run& run : runsOf(set)) {
        vectors->read(run.first * columns, run.count * columns, out);
        out += run.count * columns * bytesOf(scalarOf(set));
      }
    }
  }

  [[nodiscard]] std::vector<std::string> tokens(SetIndex set) const override {
    std::vector<std::string> kept;
    if (members_[set].tokens.empty()) return kept;
    const auto stored = file_.open(members_[set].tokens);
    for (const Run& run : runsOf(set))
      std::ranges::copy(stored->strings(run.first, run.count), std::back_inserter(kept));
    return kept;
  }

private:
  struct Member {
    std::string vectors;
    Scalar scalar;
    std::string mask;
    std::string tokens;
  };

  void addCompanions(const Catalogue& catalogue, const DatasetInfo& vectors) {
    const auto pathOf = [&](Role role) -> std::string {
      const DatasetInfo* found = catalogue.companion(vectors.group(), role);
      if (found == nullptr) return {};
      requireShape(catalogue.place() + ": " + found->path, found->shape, {vectors.shape[0]}, "stored row");
      return found->path;
    };
    Member& member = members_.back();
    member.tokens = pathOf(Role::Tokens);
    member.mask = pathOf(Role::Mask);
    contents().hasTokens = contents().hasTokens || !member.tokens.empty();
    if (member.mask.empty()) return;
    Run whole{0, vectors.shape[0]};
    contents().rows.back() = narrowToMask(*file_.open(member.mask), {&whole, 1}, {})[0];
  }

  [[nodiscard]] std::vector<Run> runsOf(SetIndex set) const {
    if (members_[set].mask.empty()) return {{0, contents().rows[set]}};
    const auto mask = file_.open(members_[set].mask);
    return keptByMask(*mask, {0, mask->size()});
  }

  Hdf5File file_;
  std::vector<Member> members_;
};

class DatasetForEachRow final : public Layout {
public:
  DatasetForEachRow(const Catalogue& catalogue, const DatasetChoice& family)
      : file_(catalogue.file()), tokens_(namesOf(family, eachHasItsOwnGroup(family))) {
    contents().description = "a dataset for each row";
    contents().rows = {std::ssize(family.members)};
    contents().hasTokens = true;
    for (const DatasetInfo* member : family.members) {
      paths_.push_back(member->path);
      mixed_ = mixed_ || member->type.scalar() != family.members[0]->type.scalar();
    }
  }

  [[nodiscard]] Scalar scalarOf(SetIndex set) const override {
    return mixed_ ? Scalar::Float64 : Layout::scalarOf(set);
  }

  void read(std::span<const Destination> sets) const override {
    const std::int64_t columns = contents().dimensions;
    for (auto [set, out] : sets) {
      for (const std::string& path : paths_) {
        if (mixed_) {
          std::ranges::copy(file_.open(path)->doubles(), reinterpret_cast<double*>(out));
        } else {
          file_.open(path)->read(0, columns, out);
        }
        out += columns * bytesOf(scalarOf(set));
      }
    }
  }

  [[nodiscard]] std::vector<std::string> tokens(SetIndex /*set*/) const override { return tokens_; }

private:
  Hdf5File file_;
  std::vector<std::string> tokens_;
  std::vector<std::string> paths_;
  bool mixed_ = false;
};

}  // namespace

std::unique_ptr<Layout> manyArraysLayout(const Catalogue& catalogue, const DatasetChoice& family,
                                         const Progress& progress) {
  const DatasetInfo& first = family.sample();
  std::unique_ptr<Layout> layout;
  if (first.shape.size() == 1) {
    layout = std::make_unique<DatasetForEachRow>(catalogue, family);
  } else {
    layout = std::make_unique<DatasetForEachSet>(catalogue, family, progress);
  }
  Contents& contents = layout->contents();
  contents.type = first.type;
  contents.dimensions = first.shape.back();
  contents.description = fmt::format("{}, {}: {}", family.selector, shapeOf(family), contents.description);
  return layout;
}

}  // namespace coppice
