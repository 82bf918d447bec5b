// Marks a function whose loops are written for the compiler to vectorise.
//
// x86 has had vector shifts only since AVX2. Where it can, the compiler builds such a function both
// with and without, and the loader picks one. ThreadSanitizer is not yet set up when that happens.
#pragma once

#include "base/common.h"

#if defined(__x86_64__) && defined(__GLIBC__) && __GNUC__ >= 12 && !defined(__SANITIZE_THREAD__)
#define VECTORISED __attribute__((flatten, target_clones("arch=x86-64-v3", "default")))
#else
#define VECTORISED
#endif
