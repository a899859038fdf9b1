package schedule

import (
	"testing"

	"github.com/tandem-fs/tandem/internal/job/search"
	"github.com/tandem-fs/tandem/internal/job/task"
	"github.com/tandem-fs/tandem/internal/testkit/jobtest"
)

func TestStripsAreSharedAndOutliveAWorkerAndALeader(t *testing.T) {
	h, spec := newHarness(t, 4), jobtest.Spec(2, search.All)
	spec.Learners[0].Strips = true
	spec.Trials[0].TrainRows = 1000
	h.submit("j", spec)
	strips := h.leaseAll("w")
	if len(strips) != 4 || strips[3].Task.Kind != task.Part {
		t.Fatalf("the first tasks are %+v", strips)
	}
	for _, l := range strips[1:] {
		h.answer(l, 1)
	}
	h.pass(2 * task.LeaseTime)
	h.commit()
	h.elect()
	lost := h.leaseAll("other")
	if len(lost) != 1 || lost[0].Ticket.Piece != strips[0].Ticket.Piece {
		t.Fatalf("after the losses the tasks are %+v", lost)
	}
	h.answer(lost[0], 1)
	folders := map[string]bool{lost[0].Ticket.Folder: true}
	h.work(func(l task.Lease) bool {
		if l.Task.Kind == task.Part {
			folders[l.Ticket.Folder] = true
		} else if len(l.Task.Strips) != 4*len(l.Task.Grams) || l.Task.Grams == nil {
			t.Errorf("a %s task has %d strips of %d matrices", l.Task.Kind, len(l.Task.Strips), len(l.Task.Grams))
		}
		return true
	})
	h.checkSolved("j", 0)
	for folder := range folders {
		if !h.deleted[folder] {
			t.Errorf("%s is left in the store", folder)
		}
	}
}
