package schedule

import (
	"testing"
	"time"

	"github.com/tandem-fs/tandem/internal/job/search"
	"github.com/tandem-fs/tandem/internal/testkit/jobtest"
)

func TestAWorkerMeetsTheSameGroupsAtEveryStep(t *testing.T) {
	const groups = 300
	h := newHarness(t, 1)
	h.Heartbeat(Worker{ID: "x", Threads: 1}, h.now)
	h.submit("j", jobtest.Spec(groups/2, search.SFFS))
	h.jobs["j"].worked = time.Minute // past its slow start
	met := map[string]map[int]bool{"w": {}, "x": {}}
	for turn := 0; ; turn++ {
		worker := []string{"w", "x"}[turn%2]
		lease, ok := h.Lease(Worker{ID: worker}, h.now)
		if !ok {
			break
		}
		if ask := lease.Task.Ask; ask != nil && !ask.Remove {
			for candidate := lease.Task.Range.From; candidate < lease.Task.Range.To; candidate++ {
				met[worker][ask.Sides[0].Moved(candidate)] = true
			}
		}
		h.answer(lease, 50*time.Millisecond)
	}
	h.checkSolved("j", 0)
	for worker, seen := range met {
		if len(seen) > groups*6/10 {
			t.Errorf("%s needed %d of %d groups", worker, len(seen), groups)
		}
	}
}
