package eval

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/tandem-fs/tandem/internal/job"
	"github.com/tandem-fs/tandem/internal/job/search"
	"github.com/tandem-fs/tandem/internal/learn"
	"github.com/tandem-fs/tandem/internal/learn/model"
	"github.com/tandem-fs/tandem/internal/sys/cache"
	"github.com/tandem-fs/tandem/learner"
)

// A frameKey identifies a frame of some prepared data.
type frameKey string

// A frame is a search.Frame as one learner sees it, with its rows listed in table order.
type frame struct {
	key frameKey
	// encoding identifies the features of the rows, which do not depend on their weights.
	encoding             frameKey
	scale                string
	encode, train, score []int32
	// problem has the training labels and weights, and no matrix.
	problem learner.Problem
	// labels are those of the scored rows.
	labels []int32
}

func (s *session) frame(of search.Frame, l job.Learner) *frame {
	balance, named := learn.ClassWeights(l)
	encoding := frameKey(fmt.Sprint(s.spec.Data.Key, of, learn.Scale(l)))
	key := frameKey(fmt.Sprint(encoding, s.spec.Seed, balance, named))
	f, _ := cache.Get(s.memory, key, func() (*frame, int64, error) {
		f := &frame{key: key, encoding: encoding, scale: learn.Scale(l), encode: s.pick(of.Encode), train: s.pick(of.Train), score: s.pick(of.Score)}
		if s.rows.Weights != nil {
			f.train = slices.DeleteFunc(f.train, func(row int32) bool { return s.rows.Weights[row] == 0 })
		}
		f.problem = learner.Problem{Labels: s.labelsOf(f.train), Classes: s.classes(), Seed: s.spec.Seed}
		f.problem.Weights = s.weigh(f, balance, named)
		f.labels = s.labelsOf(f.score)
		return f, int64(4*len(f.encode) + 16*len(f.train) + 8*len(f.score)), nil
	})
	return f
}

func (s *session) pick(which search.Rows) []int32 {
	var rows []int32
	for row, part := range s.rows.Partitions[which.Partition] {
		if which.HasPart(int(part)) && (which.Categories == nil || slices.Contains(which.Categories, s.categoryOf(int32(row)))) {
			rows = append(rows, int32(row))
		}
	}
	return rows
}

// categoryOf returns −1 for a row without a category.
func (s *session) categoryOf(row int32) int {
	if s.rows.Categories == nil {
		return -1
	}
	return int(s.rows.Categories[row])
}

// weigh returns each training row's own weight times its class's, or nil if there are neither.
func (s *session) weigh(f *frame, balance bool, named map[string]float64) []float64 {
	if s.rows.Weights == nil && !balance && named == nil {
		return nil
	}
	p := f.problem
	p.Weights = slices.Repeat([]float64{1}, len(f.train))
	if s.rows.Weights != nil {
		for i, row := range f.train {
			p.Weights[i] = s.rows.Weights[row]
		}
	}
	priors, present := p.Priors(), 0.0
	for _, prior := range priors {
		present += math.Ceil(prior)
	}
	for i, label := range p.Labels {
		if balance {
			p.Weights[i] /= present * priors[label]
		} else {
			p.Weights[i] *= cmp.Or(named[s.manifest.Header.Classes[label]], 1)
		}
	}
	return p.Weights
}

func (s *session) labelsOf(rows []int32) []int32 {
	labels := make([]int32, len(rows))
	for i, row := range rows {
		labels[i] = s.rows.Labels[row]
	}
	return labels
}

// features are the training rows and the scored rows of some columns.
type features struct{ train, score learner.Matrix }

// encode overwrites dst with one column as a frame sees it.
func (s *session) encode(dst *features, f *frame, index int) error {
	column, err := s.column(index)
	if err != nil {
		return err
	}
	encoder := model.FitEncoder(column, f.encode, f.scale)
	encoder.Encode(&dst.train, f.train)
	encoder.Encode(&dst.score, f.score)
	return nil
}

// with returns the frame's training problem on a matrix.
func (f *frame) with(x *learner.Matrix) learner.Problem {
	problem := f.problem
	problem.X = x
	return problem
}
