package schedule

import (
	"fmt"
	"slices"

	"github.com/tandem-fs/tandem/internal/job/search"
	"github.com/tandem-fs/tandem/internal/job/task"
)

// margins are deleted when the last board or run that holds them lets go.
type margins struct {
	*task.Margins
	side    search.ID
	holders int
}

// keptMargins outlive their ask, since a view that a step left alone asks for them again.
// A run keeps the latest of each slot for as long as it asks about those frames.
type keptMargins struct {
	*margins
	slot slot
}

type slot struct {
	frames string
	side   int
	remove bool
}

// marginsFor returns the margins for one side of a new board, which now holds them.
func (s *Scheduler) marginsFor(r *run, ask search.Ask, side int, saved task.SavedMargins) *margins {
	id := ask.SideID(side)
	for _, kept := range r.kept {
		if kept.side == id {
			kept.holders++
			return kept.margins
		}
	}
	if saved.Folder == "" {
		saved.Folder = r.job.scratch() + s.newName()
	}
	return &margins{Margins: task.NewMargins(ask.Sides[side], saved), side: id, holders: 1}
}

// keepMargins makes a run hold the margins of its boards, and drop those it will not need again.
func (s *Scheduler) keepMargins(r *run) {
	var kept []keptMargins
	for _, b := range r.boards {
		for side, m := range b.margins {
			if m != nil {
				m.holders++
				kept = append(kept, keptMargins{m, slot{fmt.Sprint(b.Ask().Split), side, b.Ask().Remove}})
			}
		}
	}
	open := slices.Clone(kept)
	for _, old := range r.kept {
		asked := slices.ContainsFunc(open, func(k keptMargins) bool { return k.slot.frames == old.slot.frames })
		replaced := slices.ContainsFunc(open, func(k keptMargins) bool { return k.slot == old.slot })
		if asked && !replaced {
			kept = append(kept, old)
		} else {
			s.release(r.job, old.margins)
		}
	}
	r.kept = kept
}

func (s *Scheduler) release(j *activeJob, m *margins) {
	if m == nil {
		return
	}
	if m.holders--; m.holders == 0 {
		s.effects.Garbage = append(s.effects.Garbage, Garbage{j.state.ID, m.Folder + "/"})
	}
}
