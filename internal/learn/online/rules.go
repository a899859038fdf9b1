package online

import "math"

// An update is one of the five ways in which a row changes the weights.
type update int

const (
	passiveAggressive update = iota
	averagedHinge
	confidenceWeighted
	adaptive
	logistic
)

// A Rule is an update with its settings. Most rules differ only in the terms of each row.
type Rule struct {
	update update
	// rate, limit and slack are those of a row of weight 1.
	rate, limit, slack float64
	// hard marks a rule without a cost for a weight to multiply. Its steps shrink instead,
	// by the row's weight over the largest weight.
	hard bool
	phi  float64
}

var unlimited = math.Inf(1)

// PA takes the smallest step that leaves no hinge loss: τ = ℓ/(2‖x‖²), w_y += τx, w_r −= τx.
//
// Crammer, Dekel, Keshet, Shalev-Shwartz and Singer, "Online Passive-Aggressive Algorithms" (2006).
func PA() Rule { return Rule{update: passiveAggressive, limit: unlimited, hard: true} }

// PA1 is PA-I of the same paper. It minimises ‖Δw‖² + ωc·ℓ, so τ = min(ωc/2, ℓ/(2‖x‖²)).
// This c is twice the paper's, and scikit-learn's for two classes.
func PA1(c float64) Rule { return Rule{update: passiveAggressive, limit: c / 2} }

// PA2 is PA-II of the same paper. It minimises ‖Δw‖² + ωc·ℓ², so τ = ℓ/(2‖x‖² + 1/(ωc)).
func PA2(c float64) Rule { return Rule{update: passiveAggressive, limit: unlimited, slack: 1 / c} }

// AveragedHinge minimises Σ ωℓ by subgradient steps of ω·rate/(2√t) at the t-th row seen.
// The model is the mean of the weights as they stood before each row.
//
// Zinkevich, "Online Convex Programming and Generalized Infinitesimal Gradient Ascent" (2003);
// Polyak and Juditsky, "Acceleration of Stochastic Approximation by Averaging" (1992).
func AveragedHinge(rate float64) Rule { return Rule{update: averagedHinge, rate: rate / 2} }

// CW keeps a Gaussian over the weights, with a variance σ for each. It moves to the nearest
// one, by Kullback-Leibler divergence, with m ≥ φ√v, where v = Σ_j (σ_yj + σ_rj)·x_j².
//
// Crammer, Dredze and Pereira, "Exact Convex Confidence-Weighted Learning" (2008).
func CW(phi float64) Rule {
	return Rule{update: confidenceWeighted, phi: phi, limit: unlimited, hard: true}
}

// SCW1 softens CW's constraint: it minimises the divergence plus ωc·max(0, φ√v − m).
//
// Wang, Zhao and Hoi, "Exact Soft Confidence-Weighted Learning" (2012).
func SCW1(phi, c float64) Rule { return Rule{update: confidenceWeighted, phi: phi, limit: c} }

// SCW2, of the same paper, minimises the divergence plus ωc·max(0, φ√v − m)².
func SCW2(phi, c float64) Rule {
	return Rule{update: confidenceWeighted, phi: phi, limit: unlimited, slack: 1 / (2 * c)}
}

// AROW minimises CW's divergence plus ω·(ℓ² + v)/(2r) on each row that has a hinge loss.
//
// Crammer, Kulesza and Dredze, "Adaptive Regularization of Weight Vectors" (2009).
func AROW(r float64) Rule { return Rule{update: adaptive, slack: r} }

// LogLinear minimises −Σ ω·ln p_y, with p = softmax(s), by stochastic gradient descent:
// w_k += ω·rate·([k = y] − p_k)·x.
//
// Tsuruoka, Tsujii and Ananiadou, "Stochastic Gradient Descent Training for L1-regularized
// Log-linear Models with Cumulative Penalty" (2009), without the penalty and at a constant rate.
func LogLinear(rate float64) Rule { return Rule{update: logistic, rate: rate} }

// setTerms gives a row what the update needs to know of its weight and its ‖x‖².
func (r *Rule) setTerms(row *row, weight, maxWeight, squares float64) {
	row.gain = 1
	row.limit = r.limit * weight
	row.slack = r.slack
	if weight != 1 {
		row.slack /= weight
	}
	if r.hard {
		row.gain = weight / maxWeight
	}
	switch r.update {
	case averagedHinge, logistic:
		row.gain = r.rate * weight
	case passiveAggressive:
		row.gain /= squares + squares + row.slack
	}
}
