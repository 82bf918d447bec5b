// The release's version, and the mark on every function that libgather and libgatherrig export.
#ifndef GATHER_API_H
#define GATHER_API_H

#define GATHER_VERSION "1.0.0"

// Define GATHER_BUILD_DLL when compiling either library into a Windows DLL.
#if defined(_WIN32) && defined(GATHER_BUILD_DLL)
#define GATHER_API __declspec(dllexport)
#elif defined(__GNUC__) && !defined(_WIN32)
#define GATHER_API __attribute__((visibility("default")))
#else
#define GATHER_API
#endif

#endif
