#include "io/containers/Pickle.h"

#include <array>
#include <bit>
#include <cstring>
#include <optional>

#include "core/Error.h"

namespace coppice {
namespace {

/// Those of protocols 2 to 5 that plain data needs. Python's `pickletools` describes each.
enum class Opcode : std::uint8_t {
  Mark = '(',
  Stop = '.',
  Pop = '0',
  Float = 'G',
  Int4 = 'J',
  Int1 = 'K',
  Int2 = 'M',
  None = 'N',
  PersistentId = 'Q',
  Reduce = 'R',
  String4 = 'T',
  String1 = 'U',
  Unicode4 = 'X',
  Append = 'a',
  Build = 'b',
  Global = 'c',
  Appends = 'e',
  Get1 = 'h',
  Get4 = 'j',
  Put1 = 'q',
  Put4 = 'r',
  SetItem = 's',
  Tuple = 't',
  SetItems = 'u',
  EmptyTuple = ')',
  EmptyList = ']',
  EmptyDictionary = '}',
  Bytes4 = 'B',
  Bytes1 = 'C',
  Protocol = 0x80,
  NewObject = 0x81,
  Tuple1 = 0x85,
  Tuple2 = 0x86,
  Tuple3 = 0x87,
  True = 0x88,
  False = 0x89,
  Long1 = 0x8a,
  Unicode1 = 0x8c,
  StackGlobal = 0x93,
  Memoize = 0x94,
  Frame = 0x95
};

}  // namespace

/// Follows the opcodes on a stack of values. No opcode loops or nests, so time and memory follow the pickle's length.
class Pickle::Machine {
public:
  Machine(Pickle& pickle, const std::function<void(const std::string&)>& checkName)
      : pickle_(pickle), checkName_(checkName) {}

  Value run() {
    for (Opcode opcode = next(); opcode != Opcode::Stop; opcode = next()) {
      if (const std::optional<Value> value = constant(opcode)) {
        stack_.push_back(*value);
      } else if (!compose(opcode) && !arrange(opcode)) {
        throw Error("its pickle has the opcode {:#04x} at byte {}, which plain data does not need",
                    static_cast<int>(opcode), at_ - 1);
      }
    }
    return pop();
  }

private:
  std::optional<Value> constant(Opcode opcode) {
    switch (opcode) {
      case Opcode::None:
        return Value{};
      case Opcode::True:
        return Value{Kind::Integer, 0, 1};
      case Opcode::False:
        return Value{Kind::Integer, 0, 0};
      case Opcode::Int1:
        return Value{Kind::Integer, 0, number<std::uint8_t>()};
      case Opcode::Int2:
        return Value{Kind::Integer, 0, number<std::uint16_t>()};
      case Opcode::Int4:
        return Value{Kind::Integer, 0, number<std::int32_t>()};
      case Opcode::Long1:
        return longInteger(take(number<std::uint8_t>()));
      case Opcode::Float:
        return Value{Kind::Float, 0, static_cast<std::int64_t>(__builtin_bswap64(number<std::uint64_t>()))};
      case Opcode::String1:
      case Opcode::Bytes1:
      case Opcode::Unicode1:
        return text(number<std::uint8_t>());
      case Opcode::String4:
      case Opcode::Bytes4:
      case Opcode::Unicode4:
        return text(number<std::uint32_t>());
      case Opcode::EmptyList:
        return growing(Kind::List);
      case Opcode::EmptyDictionary:
        return growing(Kind::Dictionary);
      case Opcode::EmptyTuple:
        return Value{Kind::Tuple};
      default:
        return std::nullopt;
    }
  }

  /// The opcodes that make one value of several.
  bool compose(Opcode opcode) {
    switch (opcode) {
      case Opcode::Tuple1:
      case Opcode::Tuple2:
      case Opcode::Tuple3:
        pack(Kind::Tuple, 1 + static_cast<int>(opcode) - static_cast<int>(Opcode::Tuple1));
        break;
      case Opcode::Tuple:
        pack(Kind::Tuple, sinceMark());
        break;
      case Opcode::PersistentId:
        pack(Kind::Reference, 1);
        break;
      case Opcode::Reduce:
      case Opcode::NewObject:
        call();
        break;
      case Opcode::Append:
        extend(Kind::List, 1);
        break;
      case Opcode::Appends:
        extend(Kind::List, sinceMark());
        break;
      case Opcode::SetItem:
        extend(Kind::Dictionary, 2);
        break;
      case Opcode::SetItems:
        extend(Kind::Dictionary, sinceMark());
        break;
      case Opcode::Global: {
        const std::string_view module = line();
        pushName(module, line());
        break;
      }
      case Opcode::StackGlobal: {
        const Value name = pop();
        pushName(pickle_.textOf(pop()), pickle_.textOf(name));
        break;
      }
      default:
        return false;
    }
    return true;
  }

  /// The opcodes that make no new value.
  bool arrange(Opcode opcode) {
    switch (opcode) {
      case Opcode::Protocol:
        take(1);
        break;
      case Opcode::Frame:
        take(8);
        break;
      case Opcode::Mark:
        marks_.push_back(stack_.size());
        break;
      // `Build` gives an object its attributes, which hold no vectors.
      case Opcode::Pop:
      case Opcode::Build:
        pop();
        break;
      case Opcode::Put1:
        remember(number<std::uint8_t>());
        break;
      case Opcode::Put4:
        remember(number<std::uint32_t>());
        break;
      case Opcode::Memoize:
        remember(memo_.size());
        break;
      case Opcode::Get1:
        recall(number<std::uint8_t>());
        break;
      case Opcode::Get4:
        recall(number<std::uint32_t>());
        break;
      default:
        return false;
    }
    return true;
  }

  void require(bool sound) const {
    if (!sound) throw Error("its pickle is damaged before byte {}", at_);
  }

  std::string_view take(std::size_t count) {
    if (count > pickle_.bytes_.size() - at_) throw Error("its pickle is cut off");
    at_ += count;
    return pickle_.bytes_.substr(at_ - count, count);
  }

  template <typename Number>
  Number number() {
    std::array<char, sizeof(Number)> bytes{};
    take(bytes.size()).copy(bytes.data(), bytes.size());
    return std::bit_cast<Number>(bytes);
  }

  Opcode next() { return number<Opcode>(); }

  std::string_view line() {
    const std::string_view text = take(pickle_.bytes_.find('\n', at_) - at_);
    take(1);
    return text;
  }

  static Value longInteger(std::string_view bytes) {
    if (bytes.size() > 8) throw Error("it holds an integer of more than 64 bits");
    Value value{Kind::Integer, 0, !bytes.empty() && static_cast<std::int8_t>(bytes.back()) < 0 ? -1 : 0};
    std::memcpy(&value.number, bytes.data(), bytes.size());
    return value;
  }

  Value text(std::uint32_t size) {
    take(size);
    return {Kind::Text, size, static_cast<std::int64_t>(at_ - size)};
  }

  Value growing(Kind kind) {
    pickle_.growingItems_.emplace_back();
    return {kind, 0, std::ssize(pickle_.growingItems_) - 1};
  }

  Value pop() {
    require(!stack_.empty());
    const Value top = stack_.back();
    stack_.pop_back();
    return top;
  }

  std::size_t sinceMark() {
    require(!marks_.empty() && marks_.back() <= stack_.size());
    const std::size_t count = stack_.size() - marks_.back();
    marks_.pop_back();
    return count;
  }

  void moveTo(std::vector<Value>& items, std::size_t count) {
    require(count <= stack_.size());
    items.insert(items.end(), stack_.end() - count, stack_.end());
    stack_.resize(stack_.size() - count);
  }

  void pack(Kind kind, std::size_t count) {
    const Value packed{kind, static_cast<std::uint32_t>(count), std::ssize(pickle_.fixedItems_)};
    moveTo(pickle_.fixedItems_, count);
    stack_.push_back(packed);
  }

  void extend(Kind kind, std::size_t count) {
    require(count < stack_.size() && (kind == Kind::List || count % 2 == 0));
    const Value target = stack_[stack_.size() - count - 1];
    require(target.kind == kind);
    moveTo(pickle_.growingItems_[target.number], count);
  }

  void pushName(std::string_view module, std::string_view name) {
    checkName_(pickle_.names_.emplace_back(fmt::format("{}.{}", module.substr(0, 100), name.substr(0, 100))));
    stack_.push_back({Kind::Name, 0, std::ssize(pickle_.names_) - 1});
  }

  /// The dictionaries of `collections` are made by a call, and then filled like any other.
  void call() {
    pack(Kind::Call, 2);
    const Value callee = pickle_.itemsOf(stack_.back())[0];
    require(callee.kind == Kind::Name);
    if (pickle_.textOf(callee).starts_with("collections.")) stack_.back() = growing(Kind::Dictionary);
  }

  /// Python numbers what it remembers in order, from 0 or 1.
  void remember(std::size_t slot) {
    require(!stack_.empty() && slot <= memo_.size() + 1);
    if (slot >= memo_.size()) memo_.resize(slot + 1);
    memo_[slot] = stack_.back();
  }

  void recall(std::size_t slot) {
    require(slot < memo_.size());
    stack_.push_back(memo_[slot]);
  }

  Pickle& pickle_;
  const std::function<void(const std::string&)>& checkName_;
  std::size_t at_ = 0;
  std::vector<Value> stack_;
  std::vector<std::size_t> marks_;
  std::vector<Value> memo_;
};

Pickle::Pickle(std::string_view bytes, const std::function<void(const std::string&)>& checkName) : bytes_(bytes) {
  root_ = Machine(*this, checkName).run();
}

double Pickle::floatOf(Value value) {
  return value.kind == Kind::Float ? std::bit_cast<double>(value.number) : static_cast<double>(value.number);
}

std::string_view Pickle::textOf(Value value) const {
  if (value.kind == Kind::Name) return names_[value.number];
  return value.kind == Kind::Text ? bytes_.substr(value.number, value.size) : std::string_view();
}

std::span<const Pickle::Value> Pickle::itemsOf(Value value) const {
  if (value.kind == Kind::List || value.kind == Kind::Dictionary) return growingItems_[value.number];
  if (value.kind != Kind::Tuple && value.kind != Kind::Call && value.kind != Kind::Reference) return {};
  return std::span(fixedItems_).subspan(value.number, value.size);
}

}  // namespace coppice
