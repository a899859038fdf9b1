package coordinator

import (
	"encoding/json"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/tandem-fs/tandem/coordinator/internal/ledger"
	"github.com/tandem-fs/tandem/internal/job"
	"github.com/tandem-fs/tandem/internal/job/search"
	"github.com/tandem-fs/tandem/internal/rpc/api"
	"github.com/tandem-fs/tandem/internal/testkit/jobtest"
)

// sizedSpec returns a job with so many groups, and so many runs of one strategy on so many trials.
func sizedSpec(strategy string, groups, runs, trials int) *job.Spec {
	spec := jobtest.Spec(groups/2, strategy)
	spec.Runs = slices.Repeat(spec.Runs, runs)
	spec.Trials = slices.Repeat(spec.Trials, trials)
	return spec
}

func withCategories(spec *job.Spec, categories int) *job.Spec {
	for i := range spec.Trials {
		spec.Trials[i].Sources = []int{0, 1}
		spec.Trials[i].CategoryRows = slices.Repeat([]int{1}, categories)
	}
	return spec
}

func accept(spec *job.Spec) error {
	_, err := acceptSpec(must(api.Pack(spec)))
	return err
}

func TestOnlyAJobThatWouldSwampTheReplicasIsRefused(t *testing.T) {
	check(t, accept(sizedSpec(search.All, 100, 1000, 51)))
	check(t, accept(sizedSpec(search.SFFS, 100_000, 2, 201)))
	check(t, accept(withCategories(sizedSpec(search.CbTL, 1000, 1, 51), job.MaxCategories)))

	const want = "the limit is 512 MiB: use fewer test folds"
	checkRefusal(t, accept(sizedSpec(search.SFFS, 10_000, 20, 1001)), want)
	checkRefusal(t, accept(withCategories(sizedSpec(search.CbTL, 1000, 1, 1001), job.MaxCategories)), want)
}

func TestStartBytesIsCloseToTheFirstState(t *testing.T) {
	for _, strategy := range search.StrategyNames(nil) {
		spec := withCategories(sizedSpec(strategy, 40, 3, 5), 4)
		got, want := spec.StartBytes(), int64(len(must(json.Marshal(spec.Start()))))
		if got < want*9/10 || got > 2*want {
			t.Errorf("%s: the estimate is %d bytes, and the state has %d", strategy, got, want)
		}
	}
}

func TestAThousandTestFoldsOfAThousandValidationFoldsAreSmall(t *testing.T) {
	spec := sizedSpec(search.DualSFFS, 20, 1, 1001)
	for i := range spec.Trials {
		spec.Trials[i].Folds = 1000
	}
	check(t, accept(spec))
	submit, l := ledger.Command{Job: "j", Submit: spec}, ledger.Ledger{}
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	l.Apply(submit)
	runtime.ReadMemStats(&after)
	allocated := after.TotalAlloc - before.TotalAlloc
	entry, snapshot := must(ledger.EncodeEntries([]ledger.Command{submit}, 0))[0], must(l.Encode())
	t.Logf("the entry has %d bytes, applying it allocates %d, and the snapshot has %d", len(entry), allocated,
		len(snapshot))
	if len(entry) > 128<<10 || allocated > 4<<20 || len(snapshot) > 1<<20 {
		t.Error("that is too much")
	}
}

func TestAJobTooLargeForOneEntryIsNotRevived(t *testing.T) {
	check(t, checkRevivable(&ledger.Job{ID: "j", Spec: sizedSpec(search.SFFS, 2, 1, 1)}))
	spec := sizedSpec(search.All, 2, 1, 1)
	spec.Warnings = slices.Repeat([]string{strings.Repeat("x", 1<<20)}, api.MaxRevivedBytes>>20)
	checkRefusal(t, checkRevivable(&ledger.Job{ID: "j", Spec: spec}), "reviving a job is 64 MiB: start its own")
}
