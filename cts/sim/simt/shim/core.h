// What compiled code shares with the scheduler. `src/abi.rs` has the same in Rust, and explains it.

typedef unsigned long size_t;
typedef long ptrdiff_t;
struct uint3 { unsigned x, y, z; };

#define __SIM_INLINE static inline __attribute__((always_inline))

namespace __sim {
typedef unsigned long long u64;

struct Place { uint3 id; unsigned lane; };
struct Call;
enum Wait : unsigned { Yield, Barrier, Masked, Active, Trap, Assert, Misaligned, Address, End };

struct Request {
  Wait wait;
  const char *name;
  const Call *call;
  u64 lanes, value, votes;
  const u64 *values;
  // A lane that takes no part gives junk.
  u64 of(unsigned lane) const { return lanes >> lane & 1 ? values[lane] : value; }
};

struct State {
  Place place;
  uint3 block, block_size, grid_size;
  unsigned fuel;
  const Place *next, *end;
  const Call *call;
  size_t stack[2], shared[2], dynamic[2], scheduler;
  void (*switch_to)(Request *, size_t, size_t *);
  bool (*is_remote)(size_t device, const void *at);
  size_t device;
};

// The most dynamic shared memory, and the guard after it.
struct alignas(1024) Dynamic { char bytes[(227 << 10) + 4096]; };
}

__thread __sim::State __sim_state;

namespace __sim {
struct Call {
  const Call *caller;
  unsigned position;
  Call(unsigned position) : caller(__sim_state.call), position(position) { __sim_state.call = this; }
  ~Call() { __sim_state.call = caller; }
};

__attribute__((noinline, no_sanitize("undefined")))
static inline Request wait(Wait wait, const char *name, u64 lanes = 0, u64 value = 0) {
  Request request = {wait, name, __sim_state.call, lanes, value};
  size_t here;
  __sim_state.switch_to(&request, __sim_state.scheduler, &here);
  __sim_state.call = request.call;
  return request;
}

[[noreturn]] static inline void fault(Wait kind, const char *text) {
  for (;;) wait(kind, text);
}

__SIM_INLINE void tick() {
  if (--__sim_state.fuel == 0) wait(Yield, "");
}

// Waits for the lanes that are still in the previous turn of the loop that ends at `position`.
static inline void converge(unsigned position) {
  Call call(position);
  tick();
  wait(Active, "a loop");
}

template <class To, class From> __SIM_INLINE To bits(From from) {
  To to = To();
  __builtin_memcpy(&to, &from, sizeof to < sizeof from ? sizeof to : sizeof from);
  return to;
}

static inline bool within(const void *pointer, const size_t (&span)[2]) {
  return (size_t)pointer >= span[0] && (size_t)pointer < span[1];
}

static inline bool is_private(const void *pointer) {
  return within(pointer, __sim_state.stack);
}

static inline bool is_shared(const void *pointer) {
  return within(pointer, __sim_state.shared) || within(pointer, __sim_state.dynamic);
}

struct Parameter { size_t offset, size; };

template <size_t N> struct Kernel {
  size_t (*entry)(const char *);
  unsigned bound, live_words;
  const char *uses;
  size_t count;
  Parameter parameters[N + 1];
};

template <class... Types> constexpr Kernel<sizeof...(Types)> lay_out() {
  Kernel<sizeof...(Types)> kernel = {};
  size_t end = 0;
  ((end = (end + alignof(Types) - 1) / alignof(Types) * alignof(Types),
    kernel.parameters[kernel.count++] = {end, sizeof(Types)}, end += sizeof(Types)), ...);
  return kernel;
}

template <auto kernel, class... Types> struct Entry {
  template <size_t... index> static size_t run(const char *block) {
    constexpr auto layout = lay_out<Types...>();
    while (__sim_state.next != __sim_state.end) {
      __sim_state.place = *__sim_state.next++;
      kernel(*(const Types *)(block + layout.parameters[index].offset)...);
    }
    return __sim_state.scheduler;
  }
};

template <auto kernel, class... Types>
constexpr auto describe(void (*)(Types...), unsigned bound, unsigned live_words, const char *uses) {
  static_assert((sizeof(Types) + ... + 0) <= 4096, "before CUDA 12.1 or Volta, parameters take at most 4 KiB");
  auto description = lay_out<Types...>();
  description.entry = Entry<kernel, Types...>::template run<__integer_pack(sizeof...(Types))...>;
  description.bound = bound;
  description.live_words = live_words;
  description.uses = uses;
  return description;
}

// What gcc's checks of alignment and of null pointers call.
void bad_access(void *, size_t address) __asm__("__ubsan_handle_type_mismatch_v1_abort");
void bad_access(void *, size_t address) {
  address ? fault(Misaligned, "a misaligned access") : fault(Address, "an access through null");
}
}
