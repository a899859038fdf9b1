package fit

import (
	"context"
	"fmt"
	"unique"

	"github.com/tandem-fs/tandem/internal/data/table"
	"github.com/tandem-fs/tandem/internal/learn/encode"
	"github.com/tandem-fs/tandem/internal/learn/fast"
	"github.com/tandem-fs/tandem/internal/sys/cache"
	"github.com/tandem-fs/tandem/learner"
)

// A termSource makes one fast learner's terms for one frame.
type termSource struct {
	data    *Data
	frame   *Frame
	learner fast.Learner
	// id identifies the learner and the frame together. A handle is quicker to look up than its text.
	id      unique.Handle[string]
	scratch features
}

type termKey struct {
	source unique.Handle[string]
	column int
}

func newTermSource(data *Data, frame *Frame, given jobLearner, l fast.Learner) *termSource {
	id := unique.Make(fmt.Sprint(frame.key, given.Type, given.Plugin, given.Params, given.standsIn))
	return &termSource{data: data, frame: frame, learner: l, id: id}
}

func (s *termSource) fastFrame() fast.Frame {
	return fast.Frame{Train: s.frame.Problem, Scored: len(s.frame.Scored), LeaveOneOut: s.frame.LeaveOneOut}
}

// appendTerms appends the cached terms of some columns.
func (s *termSource) appendTerms(ctx context.Context, terms []fast.Term, columns []int) ([]fast.Term, error) {
	for _, column := range columns {
		if term, ok := cache.Lookup[fast.Term](s.data.Memory, termKey{s.id, column}); ok {
			terms = append(terms, term)
			continue
		}
		// Threads meet the columns in the same order. Rather than queue behind one another, they work ahead.
		for next := column + 1; next < len(s.data.Manifest.Columns) && s.busy(column); next++ {
			if !s.busy(next) {
				_, _ = s.cached(ctx, next) // an error recurs if the column is needed
			}
		}
		term, err := s.cached(ctx, column)
		if err != nil {
			return nil, err
		}
		terms = append(terms, term)
	}
	return terms, nil
}

// busy reports whether another thread is making a column's term or reading its shard.
func (s *termSource) busy(column int) bool {
	return s.data.Memory.Loading(termKey{s.id, column}) || s.data.Memory.Loading(s.data.shardKey(column))
}

func (s *termSource) cached(ctx context.Context, column int) (fast.Term, error) {
	return cache.Get(s.data.Memory, termKey{s.id, column}, func() (fast.Term, int64, error) {
		term, err := s.uncached(ctx, column)
		if err != nil {
			return nil, 0, err
		}
		return term, term.Bytes(), nil
	})
}

func (s *termSource) uncached(ctx context.Context, index int) (fast.Term, error) {
	column, err := s.data.Column(ctx, index)
	if err != nil {
		return nil, err
	}
	return s.learner.Column(s.fastFrame(), frameColumn{s, index, column}), nil
}

// A frameColumn implements fast.Column.
type frameColumn struct {
	source *termSource
	index  int
	column *table.Column
}

func (c frameColumn) Index() int { return c.index }

func (c frameColumn) Sparse() (train, scored *learner.Matrix) {
	x := &c.source.scratch
	c.source.frame.encode(x, c.column)
	return &x.train, &x.scored
}

func (c frameColumn) IsDense() bool {
	return c.column.Kind == table.Number && c.column.Sparse == nil && !c.source.frame.flags(c.column)
}

func (c frameColumn) Dense(train, scored []float64) {
	frame := c.source.frame
	encoder := encode.Fit(c.column, frame.encodeRows, frame.scale)
	encoder.Numbers(train, frame.trainRows)
	encoder.Numbers(scored, frame.Scored)
}
