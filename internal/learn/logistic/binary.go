package logistic

import (
	"math"

	"github.com/tandem-fs/tandem/internal/numeric"
)

// maxScore is where a sigmoid is cut off, so that e^−|score| stays a normal number.
const maxScore = 300

// binaryDerivatives sets the slopes and curvatures of the log loss of two classes. A row's target is
// its weight in the second class, and 0 in the first. Small probabilities keep their precision on both sides.
func binaryDerivatives(slopes, curvatures, scores, weights, targets []float64) {
	rows, done := len(scores), 0
	slopes, curvatures, weights, targets = slopes[:rows], curvatures[:rows], weights[:rows], targets[:rows]
	if numeric.AVX2 {
		done = rows &^ 7
		binaryDerivativesAVX2(slopes, curvatures, scores[:done], weights, targets)
	}
	binaryDerivativesPlain(slopes[done:], curvatures[done:], scores[done:], weights[done:], targets[done:])
}

func binaryDerivativesPlain(slopes, curvatures, scores, weights, targets []float64) {
	for i, score := range scores {
		odds := numeric.Exp(max(-math.Abs(score), -maxScore))
		likely := 1 / (1 + odds)
		unlikely := float64(odds * likely)
		first, second := unlikely, likely
		if math.Signbit(score) {
			first, second = likely, unlikely
		}
		slopes[i] = float64((weights[i]-targets[i])*second) - float64(targets[i]*first)
		curvatures[i] = float64(likely*unlikely) * weights[i]
	}
}
