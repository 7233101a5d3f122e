// Counts the instructions that this thread runs, by having the CPU trap after each. Unlike the
// hardware's counters, that works in any virtual machine.
#pragma once
#include <x86intrin.h>

#include <csignal>

// The instructions of `work`, divided by `count`. The work must not block signals.
template <class Work> double instructions(int count, Work work) {
  constexpr unsigned long TRAP_FLAG = 1 << 8;
  static volatile long steps;
  steps = 0;
  std::signal(SIGTRAP, [](int) { steps = steps + 1; });
  __writeeflags(__readeflags() | TRAP_FLAG);
  work();
  __writeeflags(__readeflags() & ~TRAP_FLAG);
  return double(steps) / count;
}
