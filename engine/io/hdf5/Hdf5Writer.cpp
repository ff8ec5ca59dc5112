#include "io/hdf5/Hdf5Writer.h"

#include <algorithm>
#include <array>
#include <map>

#include "io/hdf5/Library.h"
#include "io/hdf5/Seal.h"
#include "io/output/OutputFile.h"

namespace coppice {

using hdf5::checked;
using hdf5::Handle;

namespace {

/// HDF5 has no ready-made 16-bit floats, but describes any float by where its fields lie.
Handle halfType(unsigned exponentBits, std::string_view place) {
  const unsigned fractionBits = 15 - exponentBits;
  Handle type(H5Tcopy(H5T_NATIVE_FLOAT), place);
  checked(H5Tset_fields(type, 15, fractionBits, exponentBits, 0, fractionBits), place);
  checked(H5Tset_size(type, 2), place);
  checked(H5Tset_ebias(type, (1U << (exponentBits - 1)) - 1), place);
  return type;
}

}  // namespace

struct Hdf5Writer::State {
  struct Table {
    Handle dataset;
    Type type{};
    int rank = 1;
    std::array<hsize_t, 2> shape{0, 1};
  };

  explicit State(const std::filesystem::path& path) : output(path), place(path.string() + " cannot be written") {}

  [[nodiscard]] hid_t idOf(Type type) const {
    return std::array<hid_t, 9>{H5T_NATIVE_INT32, H5T_NATIVE_INT64, H5T_NATIVE_FLOAT, H5T_NATIVE_DOUBLE, text,
                                float16,          bfloat16,         H5T_NATIVE_INT8,  H5T_NATIVE_UINT8}
        .at(static_cast<std::size_t>(type));
  }

  void setAttribute(const char* name, Type type, const void* value) const {
    const hdf5::Lock lock;
    const Handle space(H5Screate(H5S_SCALAR), place);
    const Handle attribute(H5Acreate2(file, name, idOf(type), space, H5P_DEFAULT, H5P_DEFAULT), place);
    checked(H5Awrite(attribute, idOf(type), value), place);
  }

  void append(const std::string& name, Type type, const void* values, std::size_t count) {
    if (count == 0) return;
    const hdf5::Lock lock;
    Table& table = tables.at(name);
    const std::array<hsize_t, 2> start{table.shape[0], 0};
    const std::array<hsize_t, 2> added{count / table.shape[1], table.shape[1]};
    table.shape[0] += added[0];
    checked(H5Dset_extent(table.dataset, table.shape.data()), place);
    const Handle space(H5Dget_space(table.dataset), place);
    checked(H5Sselect_hyperslab(space, H5S_SELECT_SET, start.data(), nullptr, added.data(), nullptr), place);
    const Handle memory(H5Screate_simple(table.rank, added.data(), nullptr), place);
    checked(H5Dwrite(table.dataset, idOf(type), memory, space, H5P_DEFAULT, values), place);
  }

  OutputFile output;
  std::string place;
  bool isSealed = false;
  Handle file;
  Handle text;
  Handle float16;
  Handle bfloat16;
  std::map<std::string, Table> tables;
};

Hdf5Writer::Hdf5Writer(const std::filesystem::path& path, Extent extent) : state_(std::make_unique<State>(path)) {
  const hdf5::Lock lock;
  State& state = *state_;
  state.isSealed = extent == Extent::Shard;
  const Handle creation(H5Pcreate(H5P_FILE_CREATE), state.place);
  checked(H5Pset_userblock(creation, state.isSealed ? sealBytes : 0), state.place);
  const Handle access(H5Pcreate(H5P_FILE_ACCESS), state.place);
  // With no chunk cache, rows go from the caller's memory straight to the file.
  checked(H5Pset_cache(access, 0, 0, 0, 0), state.place);
#if H5_VERSION_GE(1, 10, 7) && !(H5_VERSION_GE(1, 12, 0) && H5_VERSION_LE(1, 12, 0))
  // Nobody else knows the draft. A lock would fail on some file systems, and live on in any child process.
  checked(H5Pset_file_locking(access, false, true), state.place);
#endif
  // Created and then opened again: on closing a file that was truncated, ext4 waits to send all of it to the disk.
  const char* draft = state.output.draft().c_str();
  checked(H5Fclose(Handle(H5Fcreate(draft, H5F_ACC_TRUNC, creation, access), state.place).release()), state.place);
  state.file = Handle(H5Fopen(draft, H5F_ACC_RDWR, access), state.place);
  state.text = Handle(H5Tcopy(H5T_C_S1), state.place);
  checked(H5Tset_size(state.text, H5T_VARIABLE), state.place);
  checked(H5Tset_cset(state.text, H5T_CSET_UTF8), state.place);
  state.float16 = halfType(5, state.place);
  state.bfloat16 = halfType(8, state.place);
}

Hdf5Writer::~Hdf5Writer() {
  // The library writes to a file as it closes it. Emptying an abandoned draft first makes room for that on a full disk.
  std::error_code ignored;
  if (state_->file >= 0) std::filesystem::resize_file(state_->output.draft(), 0, ignored);
}

void Hdf5Writer::setAttribute(const char* name, const std::string& text) {
  const char* characters = text.c_str();
  state_->setAttribute(name, Type::Text, static_cast<const void*>(&characters));
}

void Hdf5Writer::setAttribute(const char* name, std::int64_t number) {
  state_->setAttribute(name, Type::Int64, &number);
}

void Hdf5Writer::create(const std::string& name, Type type, std::int64_t expectedRows, std::int64_t columns) {
  const hdf5::Lock lock;
  const std::string& place = state_->place;
  State::Table table{.type = type, .rank = columns == 0 ? 1 : 2, .shape = {0, std::max<hsize_t>(columns, 1)}};
  const std::array<hsize_t, 2> most{H5S_UNLIMITED, table.shape[1]};
  const Handle space(H5Screate_simple(table.rank, table.shape.data(), most.data()), place);

  // Readers cache a megabyte of chunks by default. The last chunk takes its full size, so small results get small ones.
  const hsize_t rowsInMegabyte = (1U << 20U) / (table.shape[1] * H5Tget_size(state_->idOf(type)));
  const std::array<hsize_t, 2> chunk{std::min<hsize_t>(expectedRows / 8 + 16, rowsInMegabyte), table.shape[1]};
  const Handle creation(H5Pcreate(H5P_DATASET_CREATE), place);
  checked(H5Pset_chunk(creation, table.rank, chunk.data()), place);
  checked(H5Pset_obj_track_times(creation, false), place);
  if (type != Type::Text) checked(H5Pset_fill_time(creation, H5D_FILL_TIME_NEVER), place);
  table.dataset = Handle(
      H5Dcreate2(state_->file, name.c_str(), state_->idOf(type), space, H5P_DEFAULT, creation, H5P_DEFAULT), place);
  state_->tables.emplace(name, std::move(table));
}

template <typename Number>
void Hdf5Writer::append(const std::string& name, std::span<const Number> values) {
  constexpr Type integer = sizeof(Number) == 4 ? Type::Int32 : Type::Int64;
  constexpr Type real = sizeof(Number) == 4 ? Type::Float32 : Type::Float64;
  state_->append(name, std::is_integral_v<Number> ? integer : real, values.data(), values.size());
}

template void Hdf5Writer::append(const std::string&, std::span<const std::int32_t>);
template void Hdf5Writer::append(const std::string&, std::span<const std::int64_t>);
template void Hdf5Writer::append(const std::string&, std::span<const float>);
template void Hdf5Writer::append(const std::string&, std::span<const double>);

void Hdf5Writer::appendStored(const std::string& name, std::span<const std::byte> values) {
  const hdf5::Lock lock;
  const Type type = state_->tables.at(name).type;
  state_->append(name, type, values.data(), values.size() / H5Tget_size(state_->idOf(type)));
}

void Hdf5Writer::appendText(const std::string& name, std::span<const std::string> values) {
  std::vector<const char*> texts(values.size());
  std::ranges::transform(values, texts.begin(), &std::string::c_str);
  state_->append(name, Type::Text, static_cast<const void*>(texts.data()), texts.size());
}

void Hdf5Writer::close() {
  {
    const hdf5::Lock lock;
    checked(H5Fflush(state_->file, H5F_SCOPE_LOCAL), state_->place);
    state_->tables.clear();
    checked(H5Fclose(state_->file.release()), state_->place);
  }
  // HDF5 wrote through a descriptor of its own, so what is appended here goes to the room left at the file's start.
  if (state_->isSealed) state_->output.append(sealFor(state_->output.draft()));
  state_->output.close();
}

void Hdf5Writer::commit() {
  state_->output.commit();
}

}  // namespace coppice
