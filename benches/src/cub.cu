// Answers each line `FUNCTION SIZE` with `ok SECONDS` or `error REASON`. The argument names the GPU.
#include <algorithm>
#include <chrono>
#include <cmath>
#include <cub/device/device_merge_sort.cuh>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_select.cuh>
#include <cub/version.cuh>
#include <functional>
#include <iostream>
#include <numeric>
#include <random>
#include <stdexcept>
#include <string>
#include <vector>

static void check(cudaError_t status) {
    if (status != cudaSuccess) throw std::runtime_error(cudaGetErrorString(status));
}

static void require(bool is_right) {
    if (!is_right) throw std::runtime_error("its result is wrong");
}

template <typename T> struct Buffer {
    T* data = nullptr;
    size_t len;

    explicit Buffer(size_t len) : len(len) { check(cudaMalloc(&data, len * sizeof(T))); }
    explicit Buffer(const std::vector<T>& values) : Buffer(values.size()) { copy(data, values.data()); }
    Buffer(const Buffer&) = delete;
    ~Buffer() { cudaFree(data); }

    void copy(T* to, const T* from) const { check(cudaMemcpy(to, from, len * sizeof(T), cudaMemcpyDefault)); }

    std::vector<T> to_vector() const {
        std::vector<T> values(len);
        copy(values.data(), data);
        return values;
    }
};

// The method of timing.rs.
static double median_seconds(const std::function<void()>& work) {
    auto seconds = [&](int count) {
        auto start = std::chrono::steady_clock::now();
        for (int run = 0; run < count; run++) work();
        check(cudaDeviceSynchronize());
        return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    };
    seconds(1);
    int count = 1;
    while (seconds(count) < 0.01) count *= 2;
    std::vector<double> samples(21);
    for (double& sample : samples) sample = seconds(count) / count;
    std::sort(samples.begin(), samples.end());
    return samples[samples.size() / 2];
}

// Times a call of CUB, whose temporary memory is allocated beforehand.
static double time_call(const std::function<cudaError_t(void*, size_t&)>& call) {
    size_t bytes = 0;
    check(call(nullptr, bytes));
    Buffer<char> temporary(bytes);
    return median_seconds([&] { check(call(temporary.data, bytes)); });
}

static std::vector<uint32_t> random_words(int n) {
    std::vector<uint32_t> words(n);
    std::generate(words.begin(), words.end(), std::mt19937(std::random_device()()));
    return words;
}

// The same for every order of the same words.
static uint64_t fingerprint(const std::vector<uint32_t>& words) {
    auto add = [](uint64_t sum, uint64_t word) { return sum + ((word * 0x9E3779B97F4A7C15) ^ (word * word >> 7)); };
    return std::accumulate(words.begin(), words.end(), uint64_t(0), add);
}

// The sorts leave their input as it is, so there is nothing to restore between runs.
static double sort_keys(int n) {
    auto keys = random_words(n);
    Buffer<uint32_t> in(keys), out(n);
    double seconds = time_call([&](void* temporary, size_t& bytes) {
        return cub::DeviceRadixSort::SortKeys(temporary, bytes, in.data, out.data, n);
    });
    auto sorted = out.to_vector();
    require(std::is_sorted(sorted.begin(), sorted.end()) && fingerprint(sorted) == fingerprint(keys));
    return seconds;
}

static double sort_pairs(int n) {
    std::vector<uint32_t> keys = random_words(n), places(n);
    std::iota(places.begin(), places.end(), 0);
    Buffer<uint32_t> keys_in(keys), keys_out(n), places_in(places), places_out(n);
    double seconds = time_call([&](void* temporary, size_t& bytes) {
        return cub::DeviceRadixSort::SortPairs(
            temporary, bytes, keys_in.data, keys_out.data, places_in.data, places_out.data, n);
    });
    auto sorted = keys_out.to_vector(), origins = places_out.to_vector();
    require(std::is_sorted(sorted.begin(), sorted.end()) && fingerprint(origins) == fingerprint(places));
    for (int i = 0; i < n; i++) require(keys.at(origins[i]) == sorted[i]);
    return seconds;
}

struct Less {
    __device__ bool operator()(uint32_t a, uint32_t b) const { return a < b; }
};

static double sort_by(int n) {
    auto keys = random_words(n);
    Buffer<uint32_t> in(keys), out(n);
    double seconds = time_call([&](void* temporary, size_t& bytes) {
        return cub::DeviceMergeSort::StableSortKeysCopy(temporary, bytes, in.data, out.data, n, Less());
    });
    auto sorted = out.to_vector();
    require(std::is_sorted(sorted.begin(), sorted.end()) && fingerprint(sorted) == fingerprint(keys));
    return seconds;
}

// From 0 to 1.
static std::vector<float> random_floats(int n) {
    std::vector<float> values(n);
    std::minstd_rand generator(std::random_device{}());
    for (float& value : values) value = float(generator()) / float(generator.max());
    return values;
}

// Runs of equal keys, four long on average.
static std::vector<uint32_t> random_runs(int n) {
    auto keys = random_words(n);
    uint32_t key = 0;
    for (uint32_t& word : keys) word = key += word % 4 == 0;
    return keys;
}

static double unique(int n) {
    auto keys = random_runs(n);
    Buffer<uint32_t> in(keys), out(n);
    Buffer<int> count(1);
    double seconds = time_call([&](void* temporary, size_t& bytes) {
        return cub::DeviceSelect::Unique(temporary, bytes, in.data, out.data, count.data, n);
    });
    auto kept = out.to_vector();
    kept.resize(count.to_vector()[0]);
    keys.erase(std::unique(keys.begin(), keys.end()), keys.end());
    require(kept == keys);
    return seconds;
}

static double reduce_by_key(int n) {
    auto keys = random_runs(n);
    auto values = random_floats(n);
    Buffer<uint32_t> keys_in(keys), keys_out(n);
    Buffer<float> values_in(values), sums_out(n);
    Buffer<int> count(1);
    double seconds = time_call([&](void* temporary, size_t& bytes) {
        return cub::DeviceReduce::ReduceByKey(temporary, bytes, keys_in.data, keys_out.data, values_in.data,
                                              sums_out.data, count.data, cuda::std::plus<>(), n);
    });
    auto sums = sums_out.to_vector();
    for (int i = 0; i < n; i++) sums[keys[i] - keys[0]] -= values[i];
    sums.resize(count.to_vector()[0]);
    require(sums.size() == keys.back() - keys[0] + 1);
    require(std::all_of(sums.begin(), sums.end(), [](float rest) { return std::abs(rest) < 1e-3; }));
    return seconds;
}

static double scan(int n) {
    auto values = random_floats(n);
    Buffer<float> in(values), out(n);
    double seconds = time_call([&](void* temporary, size_t& bytes) {
        return cub::DeviceScan::InclusiveSum(temporary, bytes, in.data, out.data, n);
    });
    auto sums = out.to_vector();
    double sum = 0;
    for (int i = 0; i < n; i++) {
        sum += values[i];
        require(std::abs(sums[i] - sum) <= 1e-3 * sum);
    }
    return seconds;
}

static double run(const std::string& function, int n) {
    if (function == "sort") return sort_keys(n);
    if (function == "sort_pairs") return sort_pairs(n);
    if (function == "sort_by") return sort_by(n);
    if (function == "scan") return scan(n);
    if (function == "unique") return unique(n);
    if (function == "reduce_by_key") return reduce_by_key(n);
    throw std::runtime_error("it has no function " + function);
}

static bool choose_device(const std::string& name) {
    cudaDeviceProp properties;
    for (int index = 0; cudaGetDeviceProperties(&properties, index) == cudaSuccess; index++) {
        if (name == properties.name) return cudaSetDevice(index) == cudaSuccess;
    }
    return false;
}

int main(int, char** arguments) {
    if (!choose_device(arguments[1])) {
        std::cout << "error it has no GPU named " << arguments[1] << std::endl;
        return 0;
    }
    std::cout << "ok " << CUB_MAJOR_VERSION << '.' << CUB_MINOR_VERSION << '.' << CUB_SUBMINOR_VERSION << std::endl;
    std::string function;
    for (int size; std::cin >> function >> size;) {
        try {
            double seconds = run(function, size);
            std::cout << "ok " << seconds << std::endl;
        } catch (const std::exception& error) {
            std::cout << "error " << error.what() << std::endl;
        }
    }
}
