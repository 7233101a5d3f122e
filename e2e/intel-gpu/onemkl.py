"""Has oneMKL build and launch its kernels on the first GPU, over the stand-in for `xe`."""

import ctypes
from collections.abc import Callable

import dpnp

TEMPORARIES = 200

count = ctypes.CDLL(None).unirt_xe_count
count.restype = ctypes.c_uint64

matrix = dpnp.empty((256, 256), dtype="float32", device="level_zero:gpu")
queue = matrix.sycl_queue
signal = dpnp.empty(1024, dtype="complex64", sycl_queue=queue)


def counted(what: bytes, work: Callable[[], object]) -> int:
    before = count(what)
    work()
    queue.wait()
    return int(count(what) - before)


def make_temporaries() -> None:
    for _ in range(TEMPORARIES):
        dpnp.empty(4096, dtype="float32", sycl_queue=queue)
        queue.wait()


# The arrays need no conversion and no copy, so any launch is oneMKL's.
assert counted(b"launches", lambda: matrix @ matrix) > 0, "GEMM launched nothing"
assert counted(b"launches", lambda: dpnp.fft.fft(signal)) > 0, "the FFT launched nothing"

# oneMKL now has the native context and queue.
make_temporaries()
creations = counted(b"creations", make_temporaries)
assert creations == 0, f"{creations} temporaries came from the kernel driver"
print("ok onemkl")
