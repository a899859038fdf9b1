// Package knn is not written yet.
package knn

import "github.com/tandem-fs/tandem/learner"

// Learner has the settings that the registry passes.
type Learner struct {
	learner.Learner
	Neighbors int
	Smoothing float64
}
