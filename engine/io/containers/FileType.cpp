#include "io/containers/FileType.h"

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>

#include "io/Source.h"
#include "io/text/Names.h"

namespace coppice {
namespace {

using namespace std::string_view_literals;

struct Signature {
  std::string_view start;
  std::string_view advice;
};

constexpr std::string_view pickle =
    "is a pickle, which only Python can read. Convert it: torch.save([torch.as_tensor(x) for x in "
    "pickle.load(open(path, \"rb\"))], \"sets.pt\")";
constexpr std::string_view arrow =
    "is an Arrow (Feather) table. Convert it: numpy.save(\"rows.npy\", "
    "numpy.vstack(pandas.read_feather(path)[column]))";
constexpr std::string_view utf16 = "is UTF-16 (\"Unicode text\"). Save it as CSV in UTF-8.";
constexpr std::string_view json =
    "is JSON or a printed array, not a table. Convert it: numpy.save(\"rows.npy\", json.load(open(path)))";

/// The first that matches counts.
constexpr std::array signatures{
    Signature{"version https://git-lfs",
              "is a Git LFS pointer, not the data that it stands for. Fetch that: git lfs pull"},
    Signature{"\x80\x02\x8a\x0a\x6c\xfc\x9c\x46",
              "is in PyTorch's old format, a bare pickle. Save it again: torch.save(torch.load(path), \"new.pt\")"},
    Signature{"\x80\x02", pickle},
    Signature{"\x80\x03", pickle},
    Signature{"\x80\x04", pickle},
    Signature{"\x80\x05", pickle},
    Signature{"PAR1", "is a Parquet table"},
    Signature{"ARROW1", arrow},
    Signature{"FEA1", arrow},
    Signature{"\xff\xff\xff\xff",
              "is an Arrow stream, as Hugging Face datasets are. Convert it: numpy.save(\"rows.npy\", "
              "numpy.vstack(pyarrow.ipc.open_stream(path).read_pandas()[column]))"},
    Signature{
        "MATLAB 5.0",
        "is in MATLAB's older format. Save it again: save(\"new.mat\", \"X\", \"-v7.3\"). In Octave, use \"-hdf5\""},
    Signature{"\x1f\x8b\x08", "is compressed with gzip. Unpack it: gunzip. For R's .rds, use write.csv(readRDS(path))"},
    Signature{"\xff\xfe", utf16},
    Signature{"\xfe\xff", utf16},
    Signature{"[[", json},
    Signature{"[{", json},
    Signature{"[\n", json},
    Signature{"{\"", json},
    Signature{"{\n", json},
    Signature{"<!DOCTYPE", "is a web page, not the data. Download it again."},
};

const Signature* signatureOf(std::string_view start) {
  const auto* found =
      std::ranges::find_if(signatures, [&](const Signature& signature) { return start.starts_with(signature.start); });
  return found == signatures.end() ? nullptr : found;
}

bool looksLikeText(std::string_view start) {
  const auto isBinary = [](unsigned char c) { return c < '\t' || (c > '\r' && c < 0x1a); };
  return signatureOf(start) == nullptr && std::ranges::none_of(start, isBinary);
}

/// HDF5's signature may follow a block of other data, of 512 bytes times a power of two, as in MATLAB's files.
bool isHdf5(const InputFile& file, std::string_view start) {
  if (start.starts_with(hdf5Signature)) return true;
  for (std::int64_t offset = 512; offset < file.size(); offset *= 2) {
    if (file.text(offset, hdf5Signature.size()) == hdf5Signature) return true;
  }
  return false;
}

}  // namespace

FileType typeOf(const InputFile& file) {
  const std::string start = file.text(0, 512);
  if (start.empty()) return FileType::Foreign;
  if (start.starts_with("PK\3\4") || start.starts_with("PK\5\6")) return FileType::Zip;
  // Its header is JSON, after eight bytes that give the header's length.
  if (start.size() > 8 && start.substr(5, 4) == "\0\0\0{"sv) return FileType::Safetensors;
  if (start.starts_with("\x93NUMPY")) return FileType::Npy;
  if (isHdf5(file, start)) return FileType::Hdf5;
  // Text with a name like "docs.h5" is a failed download or a mistake, not a table that someone wants read.
  return looksLikeText(start) && !isSuffixOfArrays(suffixOf(file.path())) ? FileType::Text : FileType::Foreign;
}

FileType typeIfReadable(const std::filesystem::path& path) {
  try {
    return typeOf(InputFile(path));
  } catch (const Error&) {
    return FileType::Foreign;
  }
}

bool isSuffixOfTable(std::string_view suffix) {
  return suffix == ".csv" || suffix == ".tsv" || suffix == ".txt";
}

bool isSuffixOfArrays(std::string_view suffix) {
  return std::ranges::count(inputSuffixes(), suffix) > 0 && !isSuffixOfTable(suffix);
}

std::string pythonText(const std::filesystem::path& path) {
  return nlohmann::json(path.string()).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

std::string whyNotRead(const InputFile& file) {
  if (file.size() == 0) return "is empty.";
  if (file.text(0, 4) == "PAR1") {
    return fmt::format(
        R"(is a Parquet table, which only the Python package reads: coppice.pool(pyarrow.parquet.read_table({})["COLUMN"]))",
        pythonText(file.path()));
  }
  if (const Signature* signature = signatureOf(file.text(0, 32))) return std::string(signature->advice);
  if (file.text(0, 32).starts_with("# Created by Octave"))
    return R"(is in Octave's text format. Save it again: save("-hdf5", "new.h5", "X"))";
  if (looksLikeText(file.text(0, 512))) return "holds text, not arrays. If it is a table, give it the suffix .csv.";
  return "is not HDF5, .npy, .npz, .safetensors, .pt or a table of text. If it is raw numbers, as numpy.memmap and "
         "tofile write, give them a header: numpy.save(\"rows.npy\", numpy.memmap(path, dtype, \"r\").reshape(-1, d))";
}

}  // namespace coppice
