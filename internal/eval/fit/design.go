package fit

import (
	"context"
	"slices"

	"github.com/tandem-fs/tandem/internal/eval/rank"
	"github.com/tandem-fs/tandem/internal/job"
	"github.com/tandem-fs/tandem/internal/job/search"
	"github.com/tandem-fs/tandem/learner"
)

// A Design is some groups in one frame, as a learner sees them. It serves many fits, and nothing of it is cached.
type Design struct {
	Train  learner.Problem
	Scored *learner.Matrix
}

// Design encodes some groups for a learner, which need not be one of the job's.
func (d *Data) Design(ctx context.Context, of search.Frame, l job.Learner, groups []int) (Design, error) {
	frame := d.Frame(of, l)
	x, err := wideJoiner{d, frame, new(features)}.features(ctx, d.ColumnsOf(groups))
	if err != nil {
		return Design{}, err
	}
	design := Design{Train: frame.Problem, Scored: &x.scored}
	design.Train.X = &x.train
	return design, nil
}

// RankTable returns some groups in a frame's training rows, with the weights and the encoding of a learner that
// fills in missing numbers. The table numbers the groups by their places in the list.
func (d *Data) RankTable(ctx context.Context, of search.Frame, l job.Learner, groups []int) (*rank.Table, error) {
	design, err := d.Design(ctx, of, l, groups)
	if err != nil {
		return nil, err
	}
	columns := d.ColumnsOf(groups)
	places := make([][]int, len(groups))
	for i, group := range groups {
		for _, column := range d.Spec.Groups[group].Columns {
			place, _ := slices.BinarySearch(columns, column)
			places[i] = append(places[i], place)
		}
	}
	return rank.New(design.Train, places), nil
}
