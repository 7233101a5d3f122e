// Every atomic update works on every kind of memory, however the kernel comes by the address.
#include "check.hpp"
#include <sycl/sycl.hpp>
using sycl::memory_scope;

constexpr int items = 96;

template <class T> struct Integers { T sum, difference, least, most, all, any, odd; };
template <class T> struct Floats { T sum, least, most; };

struct Totals {
  Integers<int> ints;
  Integers<unsigned long> longs;
  Floats<float> floats;
  Floats<double> doubles;
};

constexpr Totals start{{0, 0, 0, -1000, -1, 0, 0}, {0, 0, ~0ul, 0, ~0ul, 0, 0}, {0, 0, -1000}, {0, 0, -1000}};

// Work-item `i` contributes this. Halves of small integers add up exactly in any order.
template <class T> T share(int i) {
  if constexpr (std::is_integral_v<T>) return T(i - 40) * 64 + 5;
  else return T(i - 40) / 2;
}

template <memory_scope Scope, class T> auto atomic(T &at) { return sycl::atomic_ref<T, sycl::memory_order::relaxed, Scope>(at); }

template <memory_scope Scope, template <class> class Fields, class T> void contribute(Fields<T> &to, int i) {
  const T x = share<T>(i);
  atomic<Scope>(to.sum) += x;
  atomic<Scope>(to.least).fetch_min(x);
  atomic<Scope>(to.most).fetch_max(x);
  if constexpr (std::is_integral_v<T>) {
    atomic<Scope>(to.difference) -= x;
    atomic<Scope>(to.all) &= x;
    atomic<Scope>(to.any) |= x;
    atomic<Scope>(to.odd) ^= x * x;
  }
}

template <memory_scope Scope> void contribute(Totals &to, int i) {
  contribute<Scope>(to.ints, i);
  contribute<Scope>(to.longs, i);
  contribute<Scope>(to.floats, i);
  contribute<Scope>(to.doubles, i);
}

template <template <class> class Fields, class T> void check(const Fields<T> &found, Fields<T> wanted) {
  for (int i = 0; i < items; ++i) {
    const T x = share<T>(i);
    wanted.sum += x;
    wanted.least = std::min(wanted.least, x);
    wanted.most = std::max(wanted.most, x);
    if constexpr (std::is_integral_v<T>) {
      wanted.difference -= x;
      wanted.all &= x;
      wanted.any |= x;
      wanted.odd ^= x * x;
    }
  }
  CHECK(found.sum == wanted.sum && found.least == wanted.least && found.most == wanted.most);
  if constexpr (std::is_integral_v<T>) {
    CHECK(found.difference == wanted.difference);
    CHECK(found.all == wanted.all && found.any == wanted.any && found.odd == wanted.odd);
  }
}

// Runs `launch` on totals that are at their start, and checks what it leaves.
template <class Launch> void check(sycl::queue &q, Totals *totals, Launch launch) {
  Totals found;
  q.copy(&start, totals, 1);
  launch();
  q.copy(totals, &found, 1).wait();
  check(found.ints, start.ints);
  check(found.longs, start.longs);
  check(found.floats, start.floats);
  check(found.doubles, start.doubles);
}

int main() {
  sycl::queue q{sycl::property::queue::in_order{}};
  NEEDS(q.get_device().has(sycl::aspect::atomic64) && q.get_device().has(sycl::aspect::fp64));
  const sycl::nd_range<1> range(items, 32);
  Totals **stored = sycl::malloc_device<Totals *>(1, q);
  int *count = sycl::malloc_device<int>(1, q);

  // One kernel meets each kind in turn, so nothing that it learns of one may be kept for the next.
  using Kind = sycl::usm::alloc;
  for (auto kind : {Kind::device, Kind::shared, Kind::host, Kind::device}) {
    Totals *totals = sycl::malloc<Totals>(1, q, kind);
    CHECK(totals);
    q.fill(count, 0, 1);
    check(q, totals, [&] {
      q.parallel_for<class by_argument>(range, [=](sycl::nd_item<1> it) {
        atomic<memory_scope::device>(*count).fetch_max(int(it.get_global_id(0)));
        contribute<memory_scope::device>(*totals, it.get_global_id(0));
      });
    });
    int last;
    q.copy(count, &last, 1).wait();
    CHECK(last == items - 1);

    q.copy(&totals, stored, 1);
    check(q, totals, [&] {
      q.parallel_for<class through_memory>(range, [=](sycl::nd_item<1> it) {
        contribute<memory_scope::system>(**stored, it.get_global_id(0));
      });
    });

    float *sum = &totals->floats.sum, found;
    q.fill(sum, 5.f, 1);
    q.parallel_for<class reduced>(range, sycl::reduction(sum, sycl::plus<>()), [=](sycl::nd_item<1>, auto &s) { s += 1; });
    q.copy(sum, &found, 1).wait();
    CHECK(found == 5 + items);
    sycl::free(totals, q);
  }

  Totals *totals = sycl::malloc_device<Totals>(1, q);
  check(q, totals, [&] {
    q.submit([&](sycl::handler &h) {
      sycl::local_accessor<Totals> local(1, h);
      h.parallel_for<class in_local_memory>(sycl::nd_range<1>(items / 2, items / 2), [=](sycl::nd_item<1> it) {
        const int i = it.get_local_id(0);
        if (i == 0) local[0] = *totals;
        sycl::group_barrier(it.get_group());
        contribute<memory_scope::work_group>(local[0], i);
        contribute<memory_scope::system>(local[0], i + items / 2);
        sycl::group_barrier(it.get_group());
        if (i == 0) *totals = local[0];
      });
    });
  });
  sycl::free(totals, q);
  sycl::free(stored, q);
  sycl::free(count, q);
  std::puts("ok atomics");
}
