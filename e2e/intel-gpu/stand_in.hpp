// What a program can learn from the stand-in for the kernel driver, over which no kernel runs.
#pragma once
#include <cstdint>
#include <dlfcn.h>
#include <stdexcept>

inline const auto stand_in_count =
    reinterpret_cast<std::uint64_t (*)(const char *)>(dlsym(RTLD_DEFAULT, "unirt_xe_count"));

inline bool kernels_run() { return stand_in_count == nullptr; }

// Does the work, which must wait for its kernels, and throws unless one reached the stand-in.
template <class Work> void expect_launch(Work work) {
  if (kernels_run()) return work();
  const std::uint64_t before = stand_in_count("launches");
  work();
  if (stand_in_count("launches") == before) throw std::runtime_error("no kernel was launched");
}
