//go:build full

package svm

import (
	"context"
	"slices"
)

// Solve trains one machine on a Gram matrix that is at hand.
func Solve(ctx context.Context, gram [][]float32, y []float64, c float64) (weights []float64, intercept float64, err error) {
	s := &solver{row: func(i int) ([]float32, error) { return gram[i], nil }, tolerance: 1e-3}
	for i, row := range gram {
		s.diagonal = append(s.diagonal, float64(row[i]))
	}
	_, err = s.solve(ctx, y, slices.Repeat([]float64{c}, len(y)), 1000*len(y))
	return s.beta, s.intercept(), err
}
