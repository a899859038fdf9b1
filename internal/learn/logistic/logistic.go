// Package logistic is not written yet.
package logistic

import "github.com/tandem-fs/tandem/learner"

// Learner has the settings that the registry passes.
type Learner struct {
	learner.Learner
	C float64
}
