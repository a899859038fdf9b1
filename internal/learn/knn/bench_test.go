package knn

import (
	"fmt"
	"slices"
	"testing"

	"github.com/tandem-fs/tandem/internal/learn/fast"
)

// newFold is one fold of five of 2,000 rows.
func newFold(recipes ...recipe) *table { return newTable(1, 1600, 400, recipes...) }

func numbers(columns int) []recipe { return slices.Repeat([]recipe{normal(0, 1)}, columns) }

// BenchmarkForward takes 12 steps over 500 columns, with their terms and bases.
func BenchmarkForward(b *testing.B) {
	for _, rows := range []int{2000, 20_000} {
		b.Run(fmt.Sprint(rows), func(b *testing.B) { forward(b, newTable(1, rows*4/5, rows/5, numbers(500)...)) })
	}
}

func forward(b *testing.B, data *table) {
	candidates := 0
	for b.Loop() {
		terms := data.terms(upTo(len(data.columns))...)
		for step := range 12 {
			scorer := data.base(b, standard, upTo(step)...).NewScorer()
			for column := step; column < len(terms); column++ {
				score(b, scorer, terms[column:column+1], nil)
				candidates++
			}
		}
	}
	b.ReportMetric(float64(b.Elapsed().Microseconds())/float64(candidates), "µs/candidate")
}

func score(b *testing.B, scorer fast.Scorer, add, remove []fast.Term) {
	if _, err := scorer.Score(add, remove); err != nil {
		b.Fatal(err)
	}
}

func BenchmarkMove(b *testing.B) {
	for _, kind := range []struct {
		name  string
		draw  recipe
		sizes []int
	}{
		{"numbers", normal(0, 1), []int{0, 1, 2, 4, 10, 200}},
		{"levels", levels(10, 0.1), []int{1, 4, 10}},
		{"common flags", flag(0.5), []int{1, 10, 200}},
		{"rare flags", flag(0.02), []int{1, 10, 200}},
		{"bags", bag(500, 8, 1), []int{0, 3}},
	} {
		for _, size := range kind.sizes {
			data := newFold(slices.Repeat([]recipe{kind.draw}, size+20)...)
			terms := data.terms(upTo(size + 20)...)
			scorer := data.base(b, standard, upTo(size)...).NewScorer()
			b.Run(fmt.Sprintf("%s/%d/add", kind.name, size), func(b *testing.B) {
				for i := 0; b.Loop(); i++ {
					score(b, scorer, terms[size+i%20:][:1], nil)
				}
			})
			if size > 1 {
				b.Run(fmt.Sprintf("%s/%d/remove", kind.name, size), func(b *testing.B) {
					for i := 0; b.Loop(); i++ {
						score(b, scorer, nil, terms[i%size:][:1])
					}
				})
			}
		}
	}
}

func BenchmarkBase(b *testing.B) {
	data := newFold(numbers(10)...)
	for b.Loop() {
		data.base(b, standard, upTo(10)...)
	}
}

func BenchmarkFitAndPredict(b *testing.B) {
	for name, recipes := range map[string][]recipe{"500 numbers": numbers(500), "a bag": {bag(5000, 10, 1)}} {
		p, x := newFold(recipes...).problem(upTo(len(recipes))...)
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				predict(b, standard, p, x)
			}
		})
	}
}
