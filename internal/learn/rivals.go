package learn

import "github.com/tandem-fs/tandem/internal/job"

// LinearRivals returns the settings among which a run's linear rival is chosen, the strongest penalty first.
// They weigh the classes as the run's own learner does.
func LinearRivals(own job.Learner, squaredErrors bool) (rivals []job.Learner) {
	if squaredErrors {
		for _, penalty := range []float64{1e5, 1e4, 1e3, 100, 10, 1, 0.1, 0.01, 1e-3} {
			rivals = append(rivals, rivalOf(own, "ridge", map[string]any{"penalty": penalty}))
		}
		return rivals
	}
	for _, c := range []float64{1e-4, 1e-3, 0.01, 0.1, 1, 10, 100} {
		rivals = append(rivals, rivalOf(own, "logistic", map[string]any{"c": c}))
	}
	return rivals
}

// TreeRivals is LinearRivals for boosted trees. Shallow ones suit few or noisy rows, which deep ones would overfit.
// On a table wider than long there is no other choice.
func TreeRivals(own job.Learner, wide bool) []job.Learner {
	shallow := rivalOf(own, "boosted-trees", map[string]any{"depth": 2, "trees": 50})
	if wide {
		return []job.Learner{shallow}
	}
	return []job.Learner{shallow, rivalOf(own, "boosted-trees", map[string]any{"depth": 5, "trees": 100})}
}

func rivalOf(own job.Learner, typ string, params map[string]any) job.Learner {
	if weights, ok := own.Params[classWeightParam]; ok {
		params[classWeightParam] = weights
	}
	rival, _ := Resolve(typ, typ, params) // New checks the parameters again
	return WithMissingFlags(rival)
}
