package blend

import (
	"math"

	"github.com/tandem-fs/tandem/internal/numeric"
	"github.com/tandem-fs/tandem/learner"
)

// A targetScale maps the range of the training targets to that from −1 to 1. It is zero for classes.
type targetScale struct{ middle, radius float64 }

// reach is how far from the middle a scaled prediction may lie. A row far from all training rows
// would otherwise get a prediction as far from all targets.
const reach = 1.5

func newTargetScale(p learner.Problem) targetScale {
	if p.Targets == nil {
		return targetScale{}
	}
	least, most := numeric.Extremes(p.Targets)
	middle := float64(least/2) + float64(most/2)
	return targetScale{middle, max(most-middle, middle-least)}
}

func (t targetScale) isUsed() bool { return t.radius != 0 }

func (t targetScale) apply(target float64) float64 { return (target - t.middle) / t.radius }

// limit brings scaled predictions within reach. It leaves probabilities as they are.
func limit(predictions []float64) {
	for i, x := range predictions {
		predictions[i] = min(max(x, -reach), reach)
	}
}

// undo turns scaled predictions into the target's own units.
func (t targetScale) undo(predictions []float64) {
	if !t.isUsed() {
		return
	}
	for i, x := range predictions {
		predictions[i] = float64(x*t.radius) + t.middle
	}
}

// widestGaps returns how far each member's held-out predictions ever lay from those of the trees.
func widestGaps(candidates [members]*candidate) (gaps [members]float64) {
	for i, c := range candidates {
		if c == nil {
			continue
		}
		for row, x := range c.heldOut {
			gaps[i] = max(gaps[i], math.Abs(x-candidates[treesMember].heldOut[row]))
		}
	}
	return gaps
}

// keepNear brings predictions within a gap of those of the trees, which no row can lead astray. A new row that is
// like the n training rows passes their widest gap once in n times, so this costs such rows next to nothing.
func keepNear(predictions, ofTrees []float64, gap float64) {
	for row, x := range predictions {
		predictions[row] = min(max(x, ofTrees[row]-gap), ofTrees[row]+gap)
	}
}
