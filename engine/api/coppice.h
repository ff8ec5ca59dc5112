/* Coppice: exact Ward linkage and pooling for batches of sets, on the CPU or an NVIDIA GPU.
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
 *   counts     [sets]          distinct labels; where a NaN or an infinity was met, these and the labels
 *                              are -1 and the tree is NaN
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

/* One set: a vector in each row or, under "precomputed", a square matrix of distances. */
typedef struct coppice_set {
  const void* data;
  int64_t rows;
  int64_t columns;
  int32_t type; /* COPPICE_FLOAT32 and so on */
} coppice_set;

/* Links `count` sets of any sizes in host memory. `trees` gets their trees one after another, max(rows - 1, 0) by 4
 * numbers each.
 *
 *   metric   "cosine", "euclidean", "unit-euclidean", "cosine-rows", "dot", "dot-rows" or "precomputed"
 *   backend  "auto", "cpu" or "cuda"; `device` numbers the card
 *
 * One bad set fails the call, and the error names it. */
int coppice_linkage(const coppice_set* sets, int64_t count, const char* metric, const char* backend, int device,
                    int threads, double* trees);

/* The options of the calls below. Start from zeros, which ask for the defaults, and set `size` to
 * sizeof(coppice_options). Later releases add fields at the end only. */
typedef struct coppice_options {
  size_t size;
  const char* metric;  /* as for coppice_linkage; "cosine" by default */
  const char* cut;     /* "pool-factor=2" (the default), "clusters=64", "height=0.4", "budget=5000" or "budget=25%" */
  const char* backend; /* as for coppice_linkage; "auto" by default */
  double length_power; /* from 0 to 2: each mean is divided by its length to this power */
  int32_t protect;     /* rows at the start of each set that are never merged */
  int32_t device;
  int32_t threads;

  /* If not 0, the sets' rows are in the memory of the current card and the work is ordered on `stream`, a cudaStream_t.
   * `backend`, `device` and `threads` then play no part. The array of coppice_set itself is always in host memory. */
  int32_t on_card;
  void* stream;

  /* Returns host or card memory, whichever holds the sets, aligned as malloc or cudaMalloc does; or NULL to fail the
   * call. Coppice frees none of it. Card memory is in use until the work on `stream` is done. For sets on the host,
   * another thread may call it. */
  void* (*allocate)(size_t bytes, void* context);
  /* If not NULL, a long call calls this on the calling thread several times a second, and fails as soon as it
   * returns non-zero. */
  int (*interrupted)(void* context);
  void* context;
} coppice_options;

/* As coppice_linkage, for sets on the host or on the card. `trees` is in host memory, and gets max(rows - protect - 1,
 * 0) by 4 numbers for each set. Only sets on the card need `allocate`. */
int coppice_link(const coppice_set* sets, int64_t count, const coppice_options* options, double* trees);

/* As coppice_ward_cpu, for callers who want to interrupt it. Only `threads`, `interrupted` and `context` play a part.
 */
int coppice_ward(const float* distances, int64_t sets, int64_t n, int64_t clusters, double* trees, int32_t* labels,
                 int32_t* counts, const coppice_options* options);

/* Replaces each cluster of each set by its mean. The sets have one width and one type, and so have the means.
 *
 *   vectors  gets one of the blocks from `allocate`, which starts with all the means, set after set in label order
 *   offsets  [count+1], in host memory: set i has the means offsets[i] to offsets[i+1] - 1
 *   labels   [all rows], where the sets are: each row's cluster within its set
 *
 * For sets on the card the call waits until it knows the offsets; the means may then still be queued on `stream`. */
int coppice_pool(const coppice_set* sets, int64_t count, const coppice_options* options, void** vectors,
                 int64_t* offsets, int32_t* labels);

/* How relevant a document is to a query, both given by name. */
typedef struct coppice_judgement {
  const char* query;
  const char* document;
  int32_t grade;
} coppice_judgement;

/* What coppice_score searches for. Everything here is in host memory, the queries' rows too. Start from zeros and set
 * `size` to sizeof(coppice_search). Later releases add fields at the end only. */
typedef struct coppice_search {
  size_t size;
  const coppice_set* queries; /* if NULL, rows sampled from the sets stand in, and the figures are estimates */
  int64_t query_count;
  const char* const* names;            /* one for each set; NULL names the sets "0", "1" and so on */
  const char* const* query_names;      /* the same for the queries */
  const coppice_judgement* judgements; /* NULL leaves nDCG and recall out */
  int64_t judgement_count;
  int32_t top; /* the number of results that nDCG and overlap count, up to 100; 10 by default */
} coppice_search;

/* Measures what pooling costs in search quality: at `options->cut` or, if that is NULL, along the whole curve.
 * `report` gets the JSON that `coppice-cli score --json` prints; the text lasts until this thread calls coppice_score
 * again. Only sets on the card need `allocate`. The call waits for `stream`. */
int coppice_score(const coppice_set* sets, int64_t count, const coppice_search* search, const coppice_options* options,
                  const char** report);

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
