package main

import (
	"testing"

	"github.com/tandem-fs/tandem/internal/job"
	"github.com/tandem-fs/tandem/internal/job/search"
)

func TestCheckSumsUpTheCosts(t *testing.T) {
	var spec job.Spec
	if got := newGroupCosts(&spec); got != nil {
		t.Errorf("a plan without costs has %+v", got)
	}
	shared := []search.ColumnPrice{{Column: 0, Cost: 10}}
	spec.Prices = search.Prices{{Own: 1, Shared: shared}, {}, {Shared: shared}, {}}
	spec.MaxCost = 10.5
	const want = "a budget of 10.5; all groups together cost 11, and 2 are free"
	if got := newGroupCosts(&spec).text(); got != want {
		t.Errorf("got %q", got)
	}
}
