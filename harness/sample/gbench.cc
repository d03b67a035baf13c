#include "harness/sample/gbench.h"

#include <benchmark/benchmark.h>

namespace {

// Without a reporter of ours, the library prints a table, and crashes on its second run.
class SilentReporter : public benchmark::BenchmarkReporter {
    bool ReportContext(const Context &) override {
        return true;
    }
    void ReportRuns(const std::vector<Run> &) override {}
};

} // namespace

void gbench_run(const gbench_stages *stages, void *data, int threads, uint64_t iterations,
                double min_time) {
    // NOLINTNEXTLINE(clang-analyzer-cplusplus.NewDeleteLeaks): the registry owns it
    auto *registered = benchmark::RegisterBenchmark("sample", [=](benchmark::State &state) {
        auto thread = static_cast<unsigned>(state.thread_index());
        auto batch = static_cast<uint64_t>(state.max_iterations);
        stages->prepare(data, thread, batch);
        while (state.KeepRunningBatch(state.max_iterations))
            state.SetIterationTime(stages->run(data, thread, batch));
        stages->finish(data, thread);
    });
    registered->Threads(threads)->UseManualTime()->Repetitions(1);
    if (iterations)
        registered->Iterations(static_cast<int64_t>(iterations));
    else
        registered->MinTime(min_time);

    SilentReporter reporter;
    benchmark::RunSpecifiedBenchmarks(&reporter, "sample");
    benchmark::ClearRegisteredBenchmarks();
}
