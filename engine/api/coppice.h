/* Coppice: exact Ward linkage for batches of sets, on the CPU or an NVIDIA GPU.
 *
 * Trees are SciPy linkage matrices. Arrays are dense and in C order. Every function may be called from any thread; one
 * that returns int gives 0 for success, and otherwise leaves the cause in coppice_last_error(). */
#ifndef COPPICE_H
#define COPPICE_H

/* NOLINTBEGIN: this header is C. */
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

/* Links each of `sets` matrices of n by n distances, and cuts each tree into at most `clusters` clusters.
 *
 *   distances  [sets, n, n]    symmetric up to rounding; not changed
 *   trees      [sets, n-1, 4]
 *   labels     [sets, n]       fcluster(tree, clusters, "maxclust") - 1
 *   counts     [sets]          distinct labels; -1, with no tree or labels, where a NaN or an infinity was met
 *
 * `threads` is 0 for every core. */
int coppice_ward_cpu(const float* distances, int64_t sets, int64_t n, int64_t clusters, double* trees, int32_t* labels,
                     int32_t* counts, int threads);

/* The same on the current CUDA device, with device pointers. The work is ordered on `stream` (a cudaStream_t), and for
 * sets of a few thousand rows or fewer the call does not wait for it. */
int coppice_ward_cuda(const float* distances, int64_t sets, int64_t n, int64_t clusters, double* trees, int32_t* labels,
                      int32_t* counts, void* workspace, size_t workspace_bytes, void* stream);

/* The device memory that coppice_ward_cuda needs as its workspace; 0 for sizes that it would refuse. */
size_t coppice_ward_workspace_bytes(int64_t sets, int64_t n);

enum { COPPICE_FLOAT16 = 0, COPPICE_BFLOAT16 = 1, COPPICE_FLOAT32 = 2, COPPICE_FLOAT64 = 3 };

/* One set in host memory: a vector in each row or, under "precomputed", a square matrix of distances. */
typedef struct coppice_set {
  const void* data;
  int64_t rows;
  int64_t columns;
  int32_t type; /* COPPICE_FLOAT32 and so on */
} coppice_set;

/* Links `count` sets of any sizes. `trees` gets their trees one after another, max(rows - 1, 0) by 4 numbers each.
 *
 *   metric   "cosine", "euclidean", "unit-euclidean", "cosine-rows" or "precomputed"
 *   backend  "auto", "cpu" or "cuda"; `device` numbers the card
 *
 * One bad set fails the call, and the error names it. */
int coppice_linkage(const coppice_set* sets, int64_t count, const char* metric, const char* backend, int device,
                    int threads, double* trees);

/* Why this thread's last call failed, or "". The text lasts until its next call. */
const char* coppice_last_error(void);

/* The warnings of this thread's last call, one on each line, or "". The text lasts until its next call. */
const char* coppice_last_warnings(void);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif
/* NOLINTEND */

#endif
