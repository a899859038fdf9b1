// Package fasttest checks what a learner offers of package fast against its plain Fit.
package fasttest

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/tandem-fs/tandem/internal/learn/fast"
	"github.com/tandem-fs/tandem/internal/learn/learnertest"
	"github.com/tandem-fs/tandem/learner"
)

// Check returns the first way in which a learner breaks an interface of package fast that it implements.
func Check(ctx context.Context, l learner.Learner) error { return check(ctx, l, false) }

// CheckRegression is Check on problems that have targets.
func CheckRegression(ctx context.Context, l learner.Learner) error { return check(ctx, l, true) }

// examples is how many random frames a learner is checked on.
const examples = 12

func check(ctx context.Context, l learner.Learner, regression bool) error {
	for seed := range uint64(examples) {
		e := newExample(seed, regression)
		var faults []error
		if l, ok := l.(fast.Screened); ok {
			faults = append(faults, e.checkStandIn(ctx, l.StandIn()))
		}
		if l, ok := l.(fast.Learner); ok {
			faults = append(faults, e.checkScorers(ctx, l))
		}
		if l, ok := l.(fast.Additive); ok {
			faults = append(faults, e.checkMerge(ctx, l))
		}
		if l, ok := l.(fast.Budgeted); ok {
			faults = append(faults, e.checkSame(ctx, l, l.WithMemory(1), "with little memory"))
		}
		if l, ok := l.(fast.Kernel); ok {
			faults = append(faults, e.checkGram(ctx, l))
		}
		if err := errors.Join(faults...); err != nil {
			return fmt.Errorf("seed %d: %w", seed, err)
		}
	}
	return nil
}

// checkScorers has several threads score random sets of columns from one base.
func (e example) checkScorers(ctx context.Context, l fast.Learner) error {
	columns := randomColumns(rand.New(rand.NewPCG(e.train.Seed, 1)))
	base, err := l.Base(ctx, e.frame(), e.terms(l, columns))
	if err != nil {
		return err
	}
	var threads errgroup.Group
	for thread := range uint64(2) {
		threads.Go(func() error {
			random := rand.New(rand.NewPCG(e.train.Seed, 2+thread))
			scorer := base.NewScorer()
			sets := [][]int{columns, nil, {featureless}}
			for range 20 {
				sets = append(sets, randomColumns(random))
			}
			for _, set := range sets {
				// The terms are made anew, as they are after an eviction.
				planes, err := scorer.Score(e.terms(l, without(set, columns)), e.terms(l, without(columns, set)))
				if err == nil {
					err = e.compare(ctx, l, set, planes, 0)
				}
				if err != nil {
					return fmt.Errorf("from the base %v: %w", columns, err)
				}
			}
			return nil
		})
	}
	return threads.Wait()
}

func (e example) checkMerge(ctx context.Context, l fast.Additive) error {
	base, err := l.Base(ctx, e.frame(), nil)
	if err != nil {
		return err
	}
	columns := allColumns()
	terms := e.terms(l, columns)
	for len(terms) > 1 {
		terms = slices.Concat([]fast.Term{l.Merge(terms[:2])}, terms[2:])
		planes, err := base.NewScorer().Score(terms, nil)
		if err == nil {
			err = e.compare(ctx, l, columns, planes, 0)
		}
		if err != nil {
			return fmt.Errorf("merged into %d terms: %w", len(terms), err)
		}
	}
	return nil
}

func (e example) checkGram(ctx context.Context, l fast.Kernel) error {
	shared, err := l.Gram(e.train.X)
	if err != nil {
		return err
	}
	gram := shared.Fork()
	read := 0
	row := func(i int) ([]float32, error) {
		read++
		return gram.Row(i), nil
	}
	if err := e.checkSame(ctx, l, l.WithGram(new(learner.Matrix), row), "with another matrix's rows"); err != nil {
		return err
	}
	if read > 0 {
		return errors.New("the rows of another Gram matrix were read")
	}
	if err := e.checkSame(ctx, l, l.WithGram(e.train.X, row), "with stored rows"); err != nil {
		return err
	}
	if read == 0 {
		return errors.New("the stored rows of the Gram matrix were not read")
	}
	return nil
}

// checkSame compares the models of two learners.
func (e example) checkSame(ctx context.Context, plain, other learner.Learner, how string) error {
	want, err := learnertest.Predict(ctx, plain, e.train, e.scored)
	if err != nil {
		return err
	}
	got, err := learnertest.Predict(ctx, other, e.train, e.scored)
	if err == nil && !slices.Equal(got, want) {
		return fmt.Errorf("%s the model differs", how)
	}
	return err
}

// compare checks a scorer's predictions against those of a model that is fitted on the same columns.
func (e example) compare(
	ctx context.Context, l learner.Learner, columns []int, planes []float64, tolerance float64,
) (err error) {
	rows, classes := e.scored.Rows(), e.train.Classes
	want := slices.Repeat(e.train.Priors(), rows)
	problem := e.train
	problem.X = pick(e.train.X, columns...)
	if problem.X.Features() > 0 {
		want, err = learnertest.Predict(ctx, l, problem, pick(e.scored, columns...))
		if err != nil {
			return err
		}
	}
	if len(planes) != len(want) {
		return fmt.Errorf("the columns %v give %d predictions, want %d", columns, len(planes), len(want))
	}
	for i, p := range want {
		row, class := i/classes, i%classes
		if got := planes[class*rows+row]; !(math.Abs(got-p) <= tolerance) {
			return fmt.Errorf("the columns %v give row %d %v for class %d, but Fit gives %v", columns, row, got, class, p)
		}
	}
	return nil
}
