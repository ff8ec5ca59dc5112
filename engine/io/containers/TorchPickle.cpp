#include <algorithm>
#include <map>
#include <set>

#include "core/Amounts.h"
#include "core/Error.h"
#include "io/containers/Pickle.h"
#include "io/containers/Torch.h"

namespace coppice {
namespace {

using Kind = Pickle::Kind;
using Value = Pickle::Value;
using Values = std::span<const Value>;

/// Older types are named by their storage class, and newer ones by themselves.
const ElementType* typeNamed(std::string_view name) {
  using enum ElementType::Kind;
  static const std::map<std::string_view, ElementType> types{
      {"torch.DoubleStorage", {Float, 8}},    {"torch.FloatStorage", {Float, 4}}, {"torch.HalfStorage", {Float, 2}},
      {"torch.BFloat16Storage", {BFloat, 2}}, {"torch.LongStorage", {Signed, 8}}, {"torch.IntStorage", {Signed, 4}},
      {"torch.ShortStorage", {Signed, 2}},    {"torch.CharStorage", {Signed, 1}}, {"torch.ByteStorage", {Unsigned, 1}},
      {"torch.BoolStorage", {Unsigned, 1}},   {"torch.uint16", {Unsigned, 2}},    {"torch.uint32", {Unsigned, 4}},
      {"torch.uint64", {Unsigned, 8}}};
  const auto found = types.find(name);
  return found == types.end() ? nullptr : &found->second;
}

void checkName(const std::string& name) {
  static const std::set<std::string_view> known{"torch._utils._rebuild_tensor_v2",
                                                "torch._utils._rebuild_tensor_v3",
                                                "torch._utils._rebuild_parameter",
                                                "torch._utils._rebuild_parameter_with_state",
                                                "torch.storage.UntypedStorage",
                                                "torch.Size",
                                                "torch.device",
                                                "torch.float16",
                                                "torch.bfloat16",
                                                "torch.float32",
                                                "torch.float64",
                                                "collections.OrderedDict",
                                                "collections.defaultdict",
                                                "__builtin__.list",
                                                "__builtin__.dict",
                                                "builtins.list",
                                                "builtins.dict"};
  if (known.contains(name) || typeNamed(name) != nullptr) return;
  throw Error(
      "it holds an object of {}, which only Python can load. Save only tensors, lists, dictionaries, strings and "
      "numbers{}",
      name, name.starts_with("numpy") ? "; torch.as_tensor makes a tensor of a NumPy array" : "");
}

class PickleWalk {
public:
  explicit PickleWalk(std::string_view bytes) : pickle_(bytes, checkName), work_((4 << 20) + 64 * std::ssize(bytes)) {}

  TorchContents contents() && {
    visit(pickle_.root(), "", 0);
    return std::move(found_);
  }

private:
  /// A pickle can name one list many times over, so a short one could stand for more than memory holds.
  void spend(std::size_t work) {
    work_ -= static_cast<std::int64_t>(work) + 8;
    if (work_ < 0) throw Error("it repeats its own parts so often that it unfolds to over 64 times its size");
  }

  static bool isSequence(Value value) { return value.kind == Kind::List || value.kind == Kind::Tuple; }
  static bool isText(Value value) { return value.kind == Kind::Text; }
  static bool isInteger(Value value) { return value.kind == Kind::Integer; }
  static bool isNumber(Value value) { return isInteger(value) || value.kind == Kind::Float; }
  static std::string named(const std::string& path) { return path.empty() ? std::string(unnamedArray) : path; }

  void visit(Value value, const std::string& path, int depth) {  // NOLINT(misc-no-recursion): the depth is bounded
    constexpr int maxDepth = 64;
    if (depth > maxDepth) throw Error("its lists and dictionaries nest more than {} deep", maxDepth);
    spend(path.size());
    const Values items = pickle_.itemsOf(value);
    if (value.kind == Kind::Dictionary) {
      for (std::size_t i = 0; i < items.size(); i += 2) {
        visit(items[i + 1], fmt::format("{}/{}", path, keyOf(items[i])), depth + 1);
      }
    } else if (isSequence(value) && !addList(items, path)) {
      for (std::size_t i = 0; i < items.size(); ++i) visit(items[i], fmt::format("{}/{}", path, i), depth + 1);
    } else if (value.kind == Kind::Call) {
      const std::string_view callee = pickle_.textOf(items[0]);
      const Values arguments = pickle_.itemsOf(items[1]);
      if (callee.starts_with("torch._utils._rebuild_tensor")) addTensor(arguments, callee.ends_with("v3"), path);
      if (callee.starts_with("torch._utils._rebuild_parameter") && !arguments.empty())
        visit(arguments[0], path, depth + 1);
    }
  }

  [[nodiscard]] std::string keyOf(Value key) const {
    if (isInteger(key)) return std::to_string(key.number);
    if (!isText(key)) throw Error("one of its dictionaries has a key that is neither a string nor an integer");
    return key.size == 0 ? "\"\"" : std::string(pickle_.textOf(key));
  }

  /// Whether the items, or theirs, are all strings or all numbers.
  bool addList(Values items, const std::string& path) {
    SavedList list{named(path), {std::ssize(items)}};
    std::vector<Value> joined;
    spend(items.size());
    if (!items.empty() && std::ranges::all_of(items, isSequence)) {
      const auto length = [&](Value row) { return std::ssize(pickle_.itemsOf(row)); };
      for (const Value row : items) {
        spend(length(row));
        std::ranges::copy(pickle_.itemsOf(row), std::back_inserter(joined));
      }
      const bool even = std::ranges::all_of(items, [&](Value row) { return length(row) == length(items[0]); });
      list.shape = even ? Shape{std::ssize(items), length(items[0])} : Shape{std::ssize(joined)};
      items = joined;
    }
    if (items.empty()) return true;
    if (std::ranges::all_of(items, isInteger)) {
      std::ranges::transform(items, std::back_inserter(list.values.emplace<0>()), &Value::number);
    } else if (std::ranges::all_of(items, isNumber)) {
      std::ranges::transform(items, std::back_inserter(list.values.emplace<1>()), Pickle::floatOf);
    } else if (std::ranges::all_of(items, isText)) {
      std::ranges::transform(items, std::back_inserter(list.values.emplace<2>()), [&](Value text) {
        spend(text.size);
        return std::string(pickle_.textOf(text));
      });
    } else {
      return false;
    }
    found_.lists.push_back(std::move(list));
    return true;
  }

  /// The arguments are a storage, an offset, a shape, strides, two that training uses and, from version 3, a type.
  /// A storage is ("storage", its class, its key, the device that it was on, its size).
  void addTensor(Values arguments, bool typeFollows, const std::string& path) {
    const auto require = [&](bool sound) {
      if (!sound) throw Error("the description of its tensor {:.80} is damaged", named(path));
    };
    const auto countOf = [&](Value value) {
      require(isInteger(value) && value.number >= 0);
      return value.number;
    };
    const auto countsOf = [&](Value tuple) {
      require(isSequence(tuple) && pickle_.itemsOf(tuple).size() <= 64);
      Shape counts;
      std::ranges::transform(pickle_.itemsOf(tuple), std::back_inserter(counts), countOf);
      return counts;
    };
    require(arguments.size() >= (typeFollows ? 7 : 4) && arguments[0].kind == Kind::Reference);
    const Values storage = pickle_.itemsOf(pickle_.itemsOf(arguments[0])[0]);
    require(storage.size() == 5);
    const ElementType* type = typeNamed(pickle_.textOf(typeFollows ? arguments[6] : storage[1]));
    Strides strides{countsOf(arguments[2]), countsOf(arguments[3]), countOf(arguments[1])};
    require(type != nullptr && strides.shape.size() == strides.steps.size());
    spend(storage[2].size + 16 * strides.shape.size());

    auto extent = static_cast<double>(strides.offset) + 1;
    for (std::size_t axis = 0; axis < strides.shape.size(); ++axis) {
      extent += static_cast<double>(strides.shape[axis] - 1) * static_cast<double>(strides.steps[axis]);
      if (strides.shape[axis] == 1) strides.steps[axis] = 0;
    }
    if (std::ranges::count(strides.shape, 0) > 0) {
      strides = {strides.shape, Shape(strides.shape.size())};
      extent = 0;
    }
    found_.tensors.push_back({named(path), std::string(pickle_.textOf(storage[2])), *type, std::move(strides),
                              static_cast<std::int64_t>(std::min(extent, 0x1p62))});
  }

  Pickle pickle_;
  std::int64_t work_;
  TorchContents found_;
};

}  // namespace

TorchContents parseTorchPickle(std::string_view bytes) {
  return PickleWalk(bytes).contents();
}

}  // namespace coppice
