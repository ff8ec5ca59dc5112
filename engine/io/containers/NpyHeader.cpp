#include <algorithm>
#include <charconv>

#include "core/Error.h"
#include "io/containers/Npy.h"

namespace coppice {
namespace {

void skip(std::string_view& text, std::string_view characters) {
  text.remove_prefix(std::min(text.find_first_not_of(characters), text.size()));
}

/// What follows a key in the header, which is the text of a Python dictionary.
std::string_view valueOf(std::string_view dictionary, std::string_view key) {
  // The fields of a record stand in "descr", and may have any name.
  const std::size_t at = key == "descr" ? dictionary.find(key) : dictionary.rfind(key);
  if (at == std::string_view::npos) throw Error("its header has no {}", key);
  dictionary.remove_prefix(at + key.size());
  skip(dictionary, "'\"");
  skip(dictionary, ": ");
  return dictionary;
}

/// A header with only its type filled in.
NpyHeader parseType(std::string_view text) {
  using enum ElementType::Kind;
  if (text.starts_with('[')) return {.form = "records"};
  skip(text, "'\"");
  text = text.substr(0, text.find_first_of("'\""));
  const bool bigEndian = text.starts_with('>');
  skip(text, "<>|=");
  if (text.starts_with('O')) return {.form = "pickled Python objects"};
  // NumPy has no bfloat16 of its own, and saves that of ml_dtypes as two opaque bytes.
  if (text == "V2") return {{BFloat, 2, bigEndian}};
  if (text == "b1") return {{Unsigned, 1}};
  if (text.starts_with('U') || text.starts_with('S')) {
    TextCells cells{0, text[0] == 'U'};
    std::from_chars(text.data() + 1, text.data() + text.size(), cells.characters);
    if (cells.characters > 0) return {{Text, 0, bigEndian}, cells};
  }
  if (text.size() == 2 && std::string_view("1248").find(text[1]) != std::string_view::npos) {
    const auto bytes = static_cast<std::uint8_t>(text[1] - '0');
    if (text[0] == 'f' && bytes > 1) return {{Float, bytes, bigEndian}};
    if (text[0] == 'i' || text[0] == 'u') return {{text[0] == 'i' ? Signed : Unsigned, bytes, bigEndian}};
  }
  return {.form = "values that are neither integers nor float16, bfloat16, float32 or float64"};
}

Shape parseShape(std::string_view text) {
  if (!text.starts_with('(')) throw Error("its header's shape is damaged");
  Shape shape;
  for (skip(text, "( "); !text.starts_with(')'); skip(text, "L, ")) {
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), shape.emplace_back());
    if (error != std::errc() || shape.back() < 0) throw Error("its header's shape is damaged");
    text.remove_prefix(end - text.data());
  }
  return shape;
}

}  // namespace

NpyHeader parseNpyHeader(std::string_view bytes) {
  if (!bytes.starts_with("\x93NUMPY")) throw Error("it is not a .npy file");
  if (bytes.size() < 12) throw Error("it is cut off in its header");
  const int version = static_cast<std::uint8_t>(bytes[6]);
  if (version < 1 || version > 3) throw Error("its .npy version, {}, is unknown", version);

  const std::size_t start = version == 1 ? 10 : 12;
  std::size_t length = 0;
  for (std::size_t i = start - 1; i >= 8; --i) length = length << 8U | static_cast<std::uint8_t>(bytes[i]);
  if (length > bytes.size() - start) throw Error("it is cut off in its header");

  const std::string_view dictionary = bytes.substr(start, length);
  const std::string_view order = valueOf(dictionary, "fortran_order");
  if (!order.starts_with("True") && !order.starts_with("False")) throw Error("its header's fortran_order is damaged");
  NpyHeader header = parseType(valueOf(dictionary, "descr"));
  header.shape = parseShape(valueOf(dictionary, "shape"));
  header.fortranOrder = order.starts_with("True");
  header.dataOffset = static_cast<std::int64_t>(start + length);
  return header;
}

}  // namespace coppice
