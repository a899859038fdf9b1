// Package trees is not written yet.
package trees

import "github.com/tandem-fs/tandem/learner"

// Learner has the settings that the registry passes.
type Learner struct {
	learner.Learner
	Trees, Depth, Bins int
	Rate               float64
}
