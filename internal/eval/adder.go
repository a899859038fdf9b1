package eval

import (
	"github.com/tandem-fs/tandem/internal/learn/bayes"
	"github.com/tandem-fs/tandem/internal/learn/model"
	"github.com/tandem-fs/tandem/internal/numeric/vote"
	"github.com/tandem-fs/tandem/internal/sys/cache"
)

// An adder gets a trainer's margins for Bayes, bit for bit, by adding up cached columns.
type adder struct {
	*session
	frame   *frame
	learner bayes.Learner
	scorer  *bayes.Scorer

	// base holds the terms that nearly every candidate needs, by column.
	base    map[int]*bayes.Term
	terms   []*bayes.Term
	scratch features
}

type termKey struct {
	frame   frameKey
	learner bayes.Learner
	column  int
}

func (s *session) newAdder(f *frame, l bayes.Learner, base []int) (*adder, error) {
	a := &adder{session: s, frame: f, learner: l, base: map[int]*bayes.Term{}}
	terms, err := a.appendTerms(nil, base)
	if err != nil {
		return nil, err
	}
	for i, column := range base {
		a.base[column] = terms[i]
	}
	a.scorer = l.NewScorer(f.problem, len(f.score), terms)
	return a, nil
}

func (a *adder) margins(dst []float32, columns []int) error {
	planes, err := a.planes(columns)
	if err != nil {
		return err
	}
	vote.FromPlanes(dst, planes, a.frame.labels, a.classes())
	return nil
}

// probabilities writes the scored rows' probabilities, row after row.
func (a *adder) probabilities(dst []float64, columns []int) error {
	planes, err := a.planes(columns)
	if err != nil {
		return err
	}
	rows, classes := len(a.frame.labels), a.classes()
	for class := range classes {
		for row, p := range planes[class*rows:][:rows] {
			dst[row*classes+class] = p
		}
	}
	return nil
}

// planes returns the probabilities class after class, valid until the next call.
func (a *adder) planes(columns []int) (planes []float64, err error) {
	if a.terms, err = a.appendTerms(a.terms[:0], columns); err != nil {
		return nil, err
	}
	planes, finite := a.scorer.Probabilities(a.terms)
	if !finite {
		return nil, model.ErrNotFinite
	}
	return planes, nil
}

func (a *adder) appendTerms(terms []*bayes.Term, columns []int) ([]*bayes.Term, error) {
	for _, column := range columns {
		term, err := a.term(column)
		if err != nil {
			return nil, err
		}
		terms = append(terms, term)
	}
	return terms, nil
}

func (a *adder) term(column int) (*bayes.Term, error) {
	if term, ok := a.base[column]; ok {
		return term, nil
	}
	// Threads meet the columns in the same order. Rather than queue behind one another, they work ahead.
	for next := column + 1; next < len(a.manifest.Columns) && a.busy(column); next++ {
		if !a.busy(next) {
			_, _ = a.load(next) // an error recurs if the column is needed
		}
	}
	return a.load(column)
}

// busy reports whether another thread is making a column's term or reading its shard.
func (a *adder) busy(column int) bool {
	shard := a.manifest.Shards[a.manifest.Columns[column].Shard]
	return a.memory.Loading(a.key(column)) || a.memory.Loading(decoded(shard))
}

func (a *adder) key(column int) termKey { return termKey{a.frame.key, a.learner, column} }

func (a *adder) load(column int) (*bayes.Term, error) {
	return cache.Get(a.memory, a.key(column), func() (*bayes.Term, int64, error) {
		if err := a.encode(&a.scratch, a.frame, column); err != nil {
			return nil, 0, err
		}
		term := a.learner.NewTerm(a.frame.with(&a.scratch.train), &a.scratch.score)
		return term, term.Bytes(), nil
	})
}
