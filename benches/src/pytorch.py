"""Answers each line `FUNCTION[:OPTION..] SIZE` with `ok SECONDS` or `error REASON`. The argument names the GPU."""
import math
import statistics
import sys
import time

try:
    import torch
except ImportError:
    print("error python3 cannot import torch")
    sys.exit()

SCALAR = 0.4


def stream(work, expected):
    def prepare(n):
        a, b, out = torch.rand(n), torch.rand(n), torch.full((n,), math.nan)
        torch.testing.assert_close(work(a, b, out), expected(a, b), rtol=1e-4, atol=1e-6)
        return lambda: work(a, b, out)

    return prepare


def gabor_filter(scale, orientation):
    f, t = 0.25 / math.sqrt(2) ** scale, math.pi * orientation / 8
    s = 3 * math.sqrt(math.log(2) / 2) / (math.pi * f)
    r = math.ceil(3 * s * max(abs(math.cos(t)), abs(math.sin(t))))
    y, x = torch.meshgrid(torch.arange(-r, r + 1), torch.arange(-r, r + 1), indexing="ij")
    exponent = -(x * x + y * y) / (2 * s * s) + 2j * math.pi * f * (x * math.cos(t) + y * math.sin(t))
    return x, y, torch.exp(exponent) / (2 * math.pi * s * s)


def gabor(n):
    filters = [gabor_filter(scale, orientation) for scale in range(5) for orientation in range(8)]
    image, bank = torch.rand(n, n), torch.zeros(len(filters), n, n, dtype=torch.complex64)
    for plane, (x, y, g) in zip(bank, filters):
        plane[y, x] = g
    bank = torch.fft.fft2(bank)

    def work():
        return torch.fft.ifft2(torch.fft.fft2(image) * bank).abs()

    direct = torch.stack([(g * image[100 - y, 200 - x]).sum().abs() for x, y, g in filters])
    torch.testing.assert_close(work()[:, 100, 200], direct, rtol=1e-4, atol=1e-6)
    return work


def gemm(dtype, transpose_a=False, transpose_b=False):
    def prepare(n):
        torch.backends.cuda.matmul.allow_tf32 = False
        a, b, c = (torch.rand(n, n, dtype=dtype) for _ in range(3))
        a, b = a.T if transpose_a else a, b.T if transpose_b else b
        exact = a[:64].cdouble() @ b.cdouble()
        torch.testing.assert_close(torch.mm(a, b, out=c)[:64].cdouble(), exact, rtol=max(1e-5, torch.finfo(dtype).eps), atol=0)
        return lambda: torch.mm(a, b, out=c)

    return prepare


def fft(n, dtype, shape):
    """Without `out` or `norm`, and over the last dimensions, PyTorch adds no copy or scaling to cuFFT's work."""
    shape = [int(length) for length in reversed(shape.split("x"))]
    x, dims = torch.randn(n // math.prod(shape), *shape, dtype=getattr(torch, dtype)), list(range(-len(shape), 0))

    def work():
        return torch.fft.fftn(x, dim=dims)

    torch.testing.assert_close(torch.fft.ifftn(work(), dim=dims), x, rtol=0, atol=1e-4)
    return work


def rfft(rows, width):
    x = torch.rand(rows, int(width))
    torch.testing.assert_close(torch.fft.irfft(torch.fft.rfft(x)), x, rtol=0, atol=1e-4)
    return lambda: torch.fft.rfft(x)


def bmm(count, side):
    torch.backends.cuda.matmul.allow_tf32 = False
    a, b, c = (torch.rand(count, int(side), int(side)) for _ in range(3))
    torch.testing.assert_close(torch.bmm(a, b, out=c).double(), a.double() @ b.double(), rtol=1e-5, atol=0)
    return lambda: torch.bmm(a, b, out=c)


def gemv(transposed):
    def prepare(n):
        a, x, y = torch.rand(n, n), torch.rand(n), torch.rand(n)
        a = a.T if transposed else a
        torch.testing.assert_close(torch.mv(a, x, out=y).double(), a.double() @ x.double(), rtol=1e-5, atol=0)
        return lambda: torch.mv(a, x, out=y)

    return prepare


EXPRESSIONS = {
    "product-plus-sine": lambda a, b, c: a * b + torch.sin(c),
    "row-distances": lambda a, b, c: ((a - b) ** 2).sum(1),
    "column-products": lambda a, b, c: (a * b).sum(0),
    "plus-transpose": lambda a, b, c: a + b.T,
    "Laplacian": lambda a, b, c: a[:-2, 1:-1] + a[2:, 1:-1] + a[1:-1, :-2] + a[1:-1, 2:] - 4 * a[1:-1, 1:-1],
    "softmax": lambda a, b, c: torch.softmax(a, 1),
}


def expression(n, name, mode):
    arrays, function = [torch.rand(n, n) for _ in range(3)], EXPRESSIONS[name]
    timed = torch.compile(function) if mode == "compiled" else function
    exact = function(*(array.double() for array in arrays))
    torch.testing.assert_close(timed(*arrays).double(), exact, rtol=1e-4, atol=1e-5)
    return lambda: timed(*arrays)


FUNCTIONS = {
    "copy": stream(lambda a, b, out: out.copy_(a), lambda a, b: a),
    "mul": stream(lambda a, b, out: torch.mul(a, SCALAR, out=out), lambda a, b: SCALAR * a),
    "add": stream(lambda a, b, out: torch.add(a, b, out=out), lambda a, b: a + b),
    "triad": stream(lambda a, b, out: torch.add(a, b, alpha=SCALAR, out=out), lambda a, b: a + SCALAR * b),
    "dot": stream(lambda a, b, out: torch.dot(a, b), lambda a, b: (a * b).sum()),
    "sum": stream(lambda a, b, out: a.sum(), lambda a, b: a.double().sum().float()),
    "argmax": stream(lambda a, b, out: a.argmax(), lambda a, b: (a == a.max()).nonzero()[0, 0]),
    "cumsum": stream(lambda a, b, out: torch.cumsum(a, 0, out=out), lambda a, b: a.double().cumsum(0).float()),
    "filter": stream(lambda a, b, out: a[a < 0.5], lambda a, b: a[(a < 0.5).nonzero()[:, 0]]),
    "histogram": stream(lambda a, b, out: a.histc(256, 0, 1), lambda a, b: (a * 256).long().bincount().float()),
    "gabor": gabor,
    "sgemm": gemm(torch.float32),
    "sgemm-tn": gemm(torch.float32, transpose_a=True),
    "sgemm-nt": gemm(torch.float32, transpose_b=True),
    "dgemm": gemm(torch.float64),
    "cgemm": gemm(torch.complex64),
    "zgemm": gemm(torch.complex128),
    "gemm-f16": gemm(torch.float16),
    "gemm-bf16": gemm(torch.bfloat16),
    "bmm": bmm,
    "gemv": gemv(False),
    "gemv-t": gemv(True),
    "fft": fft,
    "rfft": rfft,
    "expression": expression,
}


def median_seconds(work):
    """The method of timing.rs."""

    def seconds(count):
        start = time.perf_counter()
        for _ in range(count):
            work()
        torch.cuda.synchronize()
        return time.perf_counter() - start

    seconds(1)
    count = 1
    while seconds(count) < 0.01:
        count *= 2
    return statistics.median(seconds(count) / count for _ in range(21))


names = [torch.cuda.get_device_name(index) for index in range(torch.cuda.device_count())]
if sys.argv[1] not in names:
    print(f"error it has no GPU named {sys.argv[1]}")
    sys.exit()
torch.cuda.set_device(names.index(sys.argv[1]))
torch.set_default_device("cuda")
print("ok", torch.__version__)

for request in sys.stdin:
    function, size = request.split()
    function, *options = function.split(":")
    try:
        print("ok", median_seconds(FUNCTIONS[function](int(size), *options)))
    except (AssertionError, RuntimeError) as error:
        print("error", *str(error).split())
    torch.cuda.empty_cache()
