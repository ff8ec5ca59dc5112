#pragma once

#include <cstddef>
#include <cstdint>

/// The CPU engine's constants, each beside what chose it: milliseconds for one set of normal vectors in 128 dimensions,
/// distances included, on one thread of an AMD EPYC with AVX2, a Zen 3 unless it says otherwise. Those that choose a
/// path also choose how ties break.
namespace coppice::tuning {

/// Sets up to this size start by rewriting the matrix. Larger ones gain too little for the memory of a second matrix.
/// On a Zen 4:
///   rows         128    300  1,024  1,280  2,048
///   rewriting  0.058   0.24    2.4    3.9   14.2
///   chain      0.083   0.35    3.6    5.2   16.3
inline constexpr std::int32_t rowsForRewriting = 1280;

/// Rewriting stops once it has read this many entries for each that it removed. 512 Euclidean rows took 1.57 at 4, 1.39
/// at 7 and 1.34 at 16; the lower of the last two wastes less on input that needs the chain after all.
inline constexpr std::int64_t readsPerRemovedEntry = 7;

/// A round of up to this many clusters takes only the pairs that it finds at first. On a Zen 4, merging alone, 50 text
/// tokens take 0.0079 at 16 and 0.0075 at 48, and 128 rows take 0.0205 at 48 and 0.0214 at 96.
inline constexpr std::int64_t rowsForOneSearch = 48;

/// A round stops looking for pairs if its last step's pairs each left more than this many clusters to search again. On
/// a Zen 4, merging alone, 512 rows take 0.24 at 4, 0.22 at 8, and 0.21 at 20 and at 100.
inline constexpr std::int64_t searchesPerPair = 20;

/// Larger sets search in rounds, which every thread can share but which cost one thread more: 571 against the chain's
/// 384 at 8,192 rows. Smaller ones take about a tenth of a second at most, and are better spread over threads whole.
inline constexpr std::int32_t rowsForChainAlone = 4096;

/// A round with more searches than this for each merge hands over to the chain. 8,200 Euclidean rows took 4,342 at 16,
/// and 1,494 at 64 and at 256.
inline constexpr std::int64_t searchesPerMerge = 128;

/// Larger Euclidean sets do without a matrix, which is 256 MiB at this size.
///   dimensions   32     128
///   matrix      541     809
///   centroids   358   1,830
inline constexpr std::int32_t rowsForEuclideanMatrix = 8192;

/// A row that has missed more merges than this is fetched whole before it applies them. That takes the merging of
/// 12,000 rows from 1,220 to 670; 16 and 128 do equally well.
inline constexpr std::int64_t missedMergesForFetch = 16;

/// Sums for clusters of this size are dithered. Without that, the heights of the tree on the distances √(i+j) are off
/// by 6e-8 at 2,000 rows, 2e-5 at 5,000 and 2e-4 at 20,000; with it, by 4e-6 at 20,000.
inline constexpr float sizeForDither = 2048;

/// Distances are computed in about this many bands of rows: enough to share out, and tall enough that their mirror
/// images are written in long runs. 20,000 rows of 32 take 3,410 in bands of 32 rows, 2,880 of 128 and 2,820 of 512.
inline constexpr std::int32_t bandsOfDistances = 64;

/// The distances of a set up to this size, some 3 ms of work, are not shared among threads.
inline constexpr std::int32_t rowsForOneThread = 1024;

/// Given distances are squared about this many at a time, some 20 µs of work, between looks at whether to stop.
inline constexpr std::int32_t distancesInStep = 1 << 16;

/// Each thread keeps this much room for matrices from call to call, enough to rewrite any set. Fresh pages cost every
/// thread 2 to 4, which took the gain of a second core on 32 sets of 512 rows from 2.0 to 1.6.
inline constexpr std::size_t keptBytes = std::size_t{14} << 20;

/// By these `auto` weighs a job against starting CUDA, which takes 0.4 to 1 s. 300 rows take 4.3 ns for each matrix
/// entry, of which merging is 1.7.
inline constexpr double secondsPerEntry = 1.7e-9;
inline constexpr double secondsPerEntryAndColumn = 2e-11;
inline constexpr double secondsToStartCuda = 0.7;
/// Fixed, so that the shards of a file choose alike on unlike machines.
inline constexpr double threadsAssumed = 4;

}  // namespace coppice::tuning
