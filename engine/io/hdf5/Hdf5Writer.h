#pragma once

#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <string_view>

namespace coppice {

/// Writes an HDF5 file, whole or not at all, of datasets that grow along their first axis.
class Hdf5Writer {
public:
  enum class Type : std::uint8_t { Int32, Int64, Float32, Float64, Text, Float16, BFloat16, Int8, UInt8 };

  /// A shard gets a seal: see `Seal.h`.
  enum class Extent : std::uint8_t { Whole, Shard };

  explicit Hdf5Writer(const std::filesystem::path& path, Extent extent = Extent::Whole);
  ~Hdf5Writer();

  void setAttribute(const char* name, const std::string& text);
  void setAttribute(const char* name, std::int64_t number);

  /// `expectedRows` only sizes the chunks. Without `columns` the dataset has one axis.
  void create(const std::string& name, Type type, std::int64_t expectedRows, std::int64_t columns = 0);

  /// Whole rows of std::int32_t, std::int64_t, float or double, converted to the dataset's type if need be.
  template <typename Number>
  void append(const std::string& name, std::span<const Number> values);
  /// Whole rows of numbers that have the dataset's type already.
  void appendStored(const std::string& name, std::span<const std::byte> values);
  void appendText(const std::string& name, std::span<const std::string> values);

  /// Writes out all that is held back, which is where a full disk shows last.
  void close();
  /// Puts the closed file in its place.
  void commit();

private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace coppice
