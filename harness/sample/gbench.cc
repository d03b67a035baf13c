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

void gbench_run(const gbench_stages *stages, void *data, int threads) {
    // NOLINTNEXTLINE(clang-analyzer-cplusplus.NewDeleteLeaks): the registry owns it
    auto *registered = benchmark::RegisterBenchmark("sample", [=](benchmark::State &state) {
        auto thread = static_cast<unsigned>(state.thread_index());
        stages->prepare(data, thread);
        while (state.KeepRunning())
            state.SetIterationTime(stages->run(data, thread));
        stages->finish(data, thread);
    });
    registered->Threads(threads)->UseManualTime()->Repetitions(1)->Iterations(1);

    SilentReporter reporter;
    benchmark::RunSpecifiedBenchmarks(&reporter, "sample");
    benchmark::ClearRegisteredBenchmarks();
}
