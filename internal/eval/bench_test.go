package eval_test

import (
	"cmp"
	"os"
	"testing"

	"github.com/tandem-fs/tandem/internal/job"
	"github.com/tandem-fs/tandem/internal/sys/cache"
)

var benchPlan = cmp.Or(os.Getenv("TANDEM_BENCH_PLAN"), "../../examples/digits/plan.yaml")

// BenchmarkRuns is for profiling the tasks of the plan that TANDEM_BENCH_PLAN names.
func BenchmarkRuns(b *testing.B) {
	d := newDriver(b, benchPlan)
	for i, run := range d.spec.Runs {
		b.Run(run.Name, func(b *testing.B) {
			d.TB = b
			for b.Loop() {
				d.memory, d.counts = cache.New(d.memory.Budget()), job.Counts{}
				d.finish(i)
			}
			b.ReportMetric(float64(d.counts.Fits), "fits")
			b.ReportMetric(float64(d.counts.Pairs), "pairs")
			b.ReportMetric(float64(d.counts.ExactSweeps), "sweeps")
		})
	}
}

// BenchmarkFinish finishes every run of that plan, on the cache that its searches have left.
func BenchmarkFinish(b *testing.B) {
	d := newDriver(b, benchPlan)
	for b.Loop() {
		b.StopTimer()
		d.memory = cache.New(d.memory.Budget())
		var states []job.RunState
		for run := range d.spec.Runs {
			states = append(states, d.search(run))
		}
		b.StartTimer()
		for run, state := range states {
			d.finishAt(run, state)
		}
	}
}
