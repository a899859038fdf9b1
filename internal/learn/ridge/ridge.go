// Package ridge is not written yet.
package ridge

import "github.com/tandem-fs/tandem/learner"

// Learner has the settings that the registry passes.
type Learner struct {
	learner.Learner
	Penalty float64
}
