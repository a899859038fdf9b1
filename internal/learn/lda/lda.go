// Package lda is not written yet.
package lda

import "github.com/tandem-fs/tandem/learner"

// Learner has the settings that the registry passes.
type Learner struct {
	learner.Learner
	Shrinkage float64
}
